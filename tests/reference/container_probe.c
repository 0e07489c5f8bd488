/* SPDX-License-Identifier: MIT */
/* Stands in for nvidia-smi in a container, and prints what it finds there. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int print_node(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)place;
	if (type == FTW_F && S_ISCHR(status->st_mode))
		printf("node %s\n", path);
	return 0;
}

int main(void)
{
	void *library = dlopen("libcuda.so.1", RTLD_NOW);
	gid_t groups[16];

	if (library && dlsym(library, "cuInit"))
		puts("library libcuda.so.1");
	for (int count = getgroups(16, groups); count > 0; count--)
		printf("group %u\n", groups[count - 1]);
	return nftw("/dev", print_node, 8, FTW_PHYS);
}
