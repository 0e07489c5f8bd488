/* SPDX-License-Identifier: MIT */
/* Finding our own programs, in a build tree or in an installed tree that may have been moved. */
#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build_config.h"
#include "host/child.h"

/* The file that this code came from: the shared library, or a program that links the static one. */
static bool find_own_file(char path[PATH_MAX])
{
	static const char anchor;
	Dl_info ours, program;

	if (dladdr(&anchor, &ours) && dladdr((void *)getauxval(AT_PHDR), &program) &&
	    ours.dli_fbase != program.dli_fbase)
		return realpath(ours.dli_fname, path);

	ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);

	path[length < 0 ? 0 : length] = '\0';

	/* An upgrade unlinks the file under a running program; its directory is what we need. */
	return path[0] == '/';
}

/* A directory near ours may be one like /tmp, where anyone can leave a program. */
static bool is_trusted_program(const char *path, uid_t our_owner)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) &&
	       (!status.st_uid || status.st_uid == our_owner || status.st_uid == geteuid());
}

bool child_find_program(const char *name, struct path *found)
{
	static const char *const nearby[] = { "worker", "../worker", BINDIR_TO_WORKER_DIR,
					      LIBDIR_TO_WORKER_DIR };
	char own[PATH_MAX];
	struct stat status;

	/* Whoever starts a set-id program can choose where it appears to lie. */
	if (!getauxval(AT_SECURE) && find_own_file(own)) {
		uid_t owner = stat(own, &status) ? 0 : status.st_uid;

		*strrchr(own, '/') = '\0';
		for (size_t i = 0; i < ARRAY_SIZE(nearby); i++) {
			*found = path_of("%s/%s/%s", own, nearby[i], name);
			if (is_trusted_program(found->text, owner))
				return true;
		}
	}
	*found = path_of("%s/%s", WORKER_DIR, name);
	return !access(found->text, F_OK);
}
