/* SPDX-License-Identifier: MIT */
#include "host/program.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build_config.h"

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
static bool is_trusted(const char *path, mode_t type, uid_t our_owner)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == type &&
	       (!status.st_uid || status.st_uid == our_owner || status.st_uid == geteuid());
}

/* The last of the places is absolute, and the others are seen from our own directory. */
static bool find(const char *const *places, size_t count, const char *name, mode_t type,
		 struct path *found)
{
	char own[PATH_MAX];
	struct stat status;

	/* Whoever starts a set-id program can choose where it appears to lie. */
	if (!getauxval(AT_SECURE) && find_own_file(own)) {
		uid_t owner = stat(own, &status) ? 0 : status.st_uid;

		*strrchr(own, '/') = '\0';
		for (size_t i = 0; i + 1 < count; i++) {
			*found = path_of("%s/%s/%s", own, places[i], name);
			if (is_trusted(found->text, type, owner))
				return true;
		}
	}
	*found = path_of("%s/%s", places[count - 1], name);
	return !access(found->text, F_OK);
}

bool program_find(const char *name, struct path *found)
{
	static const char *const places[] = { "libexec", "../libexec", BINDIR_TO_PREFIX WORKER_DIR,
					      LIBDIR_TO_PREFIX WORKER_DIR, INSTALLED_WORKER_DIR };

	return find(places, ARRAY_SIZE(places), name, S_IFREG, found);
}

bool program_find_demos(struct path *found)
{
	static const char *const places[] = { BINDIR_TO_PREFIX DATA_DIR, LIBDIR_TO_PREFIX DATA_DIR,
					      ".", "..", INSTALLED_DATA_DIR };

	return find(places, ARRAY_SIZE(places), "demos", S_IFDIR, found);
}

bool program_find_beside(const char *other, const char *name, struct path *found)
{
	const char *slash = other ? strrchr(other, '/') : NULL;

	if (slash)
		*found = path_of("%.*s/%s", (int)(slash - other), other, name);
	return slash && !access(found->text, X_OK);
}
