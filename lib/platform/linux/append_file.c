/* SPDX-License-Identifier: MIT */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "platform/file.h"
#include "platform/linux/errors.h"

file_handle append_file_create(const char *label)
{
	int fd = memfd_create(label, MFD_CLOEXEC);

	if (fd >= 0 && !fcntl(fd, F_SETFL, O_APPEND))
		return fd;

	int error = last_error();

	file_close(fd);
	return error;
}

/* The mode is the mark, because every process sees it and setting it needs no memory. */
void append_file_mark_incomplete(file_handle file)
{
	fchmod(file, 0);
}

void append_file_add(file_handle file, const struct record_part parts[RECORD_PARTS])
{
	struct iovec vectors[RECORD_PARTS];
	size_t size = 0;

	for (size_t i = 0; i < RECORD_PARTS; i++) {
		vectors[i] = (struct iovec){ .iov_base = (void *)parts[i].data,
					     .iov_len = parts[i].size };
		size += parts[i].size;
	}
	if (writev(file, vectors, RECORD_PARTS) < (ssize_t)size)
		append_file_mark_incomplete(file);
}

int append_file_read(file_handle file, uint64_t offset, struct buffer *bytes)
{
	struct stat status;

	if (fstat(file, &status) || !(status.st_mode & S_IRUSR))
		return -ERR_NOMEM;
	while (offset + bytes->size < (uint64_t)status.st_size) {
		size_t left = (size_t)((uint64_t)status.st_size - offset - bytes->size);
		char *room = buffer_reserve(bytes, left);

		if (!room)
			return -ERR_NOMEM;

		ptrdiff_t length = file_read_at(file, room, left, offset + bytes->size);

		if (length <= 0)
			return (int)length;
		bytes->size += (size_t)length;
	}
	return 0;
}

void append_file_discard(file_handle file, uint64_t offset)
{
	fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (off_t)offset);
}
