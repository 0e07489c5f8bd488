/* SPDX-License-Identifier: MIT */
#include "platform/local_file.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/linux/errors.h"
#include "platform/process.h"
#include "platform/system.h"

/* Whether to try again after a failure. Another program may have made our pipe non-blocking. */
static bool should_retry(int fd, short event)
{
	if (errno != EAGAIN)
		return errno == EINTR;
	return poll(&(struct pollfd){ .fd = fd, .events = event }, 1, -1) > 0 || errno == EINTR;
}

int read_to_end(file_handle fd, size_t limit, struct buffer *bytes)
{
	const size_t step = 65536;
	struct stat status;

	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit)
		return -ERR_FBIG;
	while (bytes->size <= limit) {
		char *room = buffer_reserve(bytes, step);

		if (!room)
			return -ERR_NOMEM;

		ssize_t length = read(fd, room, step);

		if (length < 0 && !should_retry(fd, POLLIN))
			return last_error();
		if (length < 0)
			continue;
		room[length] = '\0';
		bytes->size += (size_t)length;
		if (!length)
			return 0;
	}
	return -ERR_FBIG;
}

int local_file_read(const char *path, size_t limit, struct buffer *bytes)
{
	if (!strcmp(path, "-"))
		return read_to_end(STDIN_FILENO, limit, bytes);

	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0)
		return last_error();

	int result = read_to_end(fd, limit, bytes);

	close(fd);
	return result;
}

int local_file_append(file_handle file, const void *bytes, size_t size, size_t *written)
{
	for (*written = 0; *written < size;) {
		ssize_t length = write(file, (const char *)bytes + *written, size - *written);

		if (length < 0 && !should_retry(file, POLLOUT))
			return last_error();
		*written += length < 0 ? 0 : (size_t)length;
	}
	return 0;
}

/* The files here read errno after a failure. */
bool write_fully(file_handle fd, const void *bytes, size_t size)
{
	size_t written;

	return !local_file_append(fd, bytes, size, &written);
}

/* Takes what open() returned. */
static file_handle write_start(int fd, const void *bytes, size_t size)
{
	if (fd < 0)
		return last_error();

	int result = write_fully(fd, bytes, size) ? 0 : last_error();

	if (result)
		close(fd);
	return result ? result : fd;
}

/* The name starts with a dot, which the programs that watch a directory ignore. */
static file_handle replace(const char *path, const struct stat *earlier, const void *bytes,
			   size_t size)
{
	const char *slash = strrchr(path, '/');
	char temporary[PATH_MAX + 64];

	snprintf(temporary, sizeof(temporary), "%.*s.accelctl-%ld-%llx",
		 slash ? (int)(slash + 1 - path) : 0, path, process_id(),
		 (unsigned long long)clock_now());

	int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (fd < 0)
		return last_error();
	if (earlier)
		fchmod(fd, earlier->st_mode & 0777);

	if (write_fully(fd, bytes, size) && !fsync(fd) && !rename(temporary, path))
		return fd;

	int result = last_error();

	close(fd);
	unlink(temporary);
	return result;
}

file_handle local_file_begin(const char *path, const void *bytes, size_t size)
{
	char real[PATH_MAX];
	struct stat status;

	/* Opening these again would restart a redirected file, and replacing it would lose it. */
	if (!strcmp(path, "/dev/stdout"))
		return write_start(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), bytes, size);
	if (!strcmp(path, "/dev/stderr"))
		return write_start(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), bytes, size);

	/* Someone else may have left a link there, to have us overwrite what it leads to. */
	if (!lstat(path, &status) && S_ISLNK(status.st_mode) && status.st_uid &&
	    status.st_uid != geteuid())
		return replace(path, NULL, bytes, size);
	if (stat(path, &status))
		return errno == ENOENT && *path ? replace(path, NULL, bytes, size) : last_error();
	if (S_ISREG(status.st_mode))
		return realpath(path, real) ? replace(real, &status, bytes, size) : last_error();
	return write_start(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), bytes, size);
}

int local_file_end(file_handle file)
{
	/* A pipe or a terminal has no disk. */
	int result = fsync(file) && errno != EINVAL && errno != EROFS ? last_error() : 0;

	return close(file) && !result ? last_error() : result;
}

int local_file_replace(const char *path, const void *bytes, size_t size)
{
	file_handle file = local_file_begin(path, bytes, size);

	if (file < 0)
		return file;
	return close(file) ? last_error() : 0;
}
