/* SPDX-License-Identifier: MIT */
/*
 * stuck_file FILE GATE mounts over FILE one whose reads do not return while GATE exists. As with a
 * lost GPU, the reader then cannot even be killed.
 */
#define FUSE_USE_VERSION 31
#include <fuse3/fuse.h>
#include <string.h>
#include <unistd.h>

static const char *gate;

static int get_attributes(const char *path, struct stat *status, struct fuse_file_info *file)
{
	(void)path, (void)file;
	*status = (struct stat){ .st_mode = S_IFREG | 0444, .st_nlink = 1, .st_size = 4096 };
	return 0;
}

static int open_file(const char *path, struct fuse_file_info *file)
{
	(void)path;
	file->direct_io = 1;
	return 0;
}

static int read_file(const char *path, char *bytes, size_t size, off_t offset,
		     struct fuse_file_info *file)
{
	static const char reading[] = { '4', '2', '\n' };

	(void)path, (void)file;
	while (!access(gate, F_OK))
		usleep(5000);
	if (offset || size < sizeof(reading))
		return 0;
	memcpy(bytes, reading, sizeof(reading));
	return sizeof(reading);
}

int main(int argc, char **argv)
{
	static const struct fuse_operations operations = { .getattr = get_attributes,
							   .open = open_file,
							   .read = read_file };

	if (argc != 3)
		return 2;
	gate = argv[2];
	argv[2] = "-f";
	return fuse_main(argc, argv, &operations, NULL);
}
