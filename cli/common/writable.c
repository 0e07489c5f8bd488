/* SPDX-License-Identifier: MIT */
#include "writable.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"
#include "text.h"

/* An errno, or 0. As accel_replace_file() does it, only a regular file needs its directory. */
static int find_write_error(const char *path)
{
	struct stat status;

	if (!strcmp(path, "/dev/stdout") || !strcmp(path, "/dev/stderr"))
		return 0;
	if (stat(path, &status)) {
		if (errno != ENOENT || !*path)
			return errno;
	} else if (S_ISDIR(status.st_mode)) {
		return EISDIR;
	} else if (!S_ISREG(status.st_mode)) {
		return eaccess(path, W_OK) ? errno : 0;
	}

	char *real = realpath(path, NULL);
	const char *file = real ? real : path, *slash = strrchr(file, '/');
	char *directory = text_format("%.*s.", slash ? (int)(slash + 1 - file) : 0, file);
	int cause = eaccess(directory, W_OK) ? errno : 0;

	free(directory);
	free(real);
	return cause;
}

bool can_write(const char *path)
{
	int cause = find_write_error(path);

	if (cause)
		print_error("cannot write '%s': %s", path, strerror(cause));
	return !cause;
}
