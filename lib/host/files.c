/* SPDX-License-Identifier: MIT */
#include "host/files.h"

#include <string.h>

/* Unlike a kernel file, one in a copied tree can be replaced while we have it open. */
#define COPY_TRUSTED_NS (10 * MILLISECOND)

#define LONG_READ_SIZE ((size_t)1 << 16)

file_handle files_open(struct host *host, const char *path, enum open_mode mode)
{
	return file_open(host->root, path, mode);
}

/* One call is enough, since the kernel produces these files whole. A pipe gives an error. */
static inline ptrdiff_t read_whole(file_handle file, char *buffer, size_t size)
{
	ptrdiff_t length = file_read_at(file, buffer, size, 0);

	return length < (ptrdiff_t)size ? length : -ERR_FBIG;
}

ptrdiff_t files_read(struct host *host, const char *path, char *buffer, size_t size)
{
	file_handle file = files_open(host, path, OPEN_READ);

	if (file < 0)
		return file;

	ptrdiff_t length = read_whole(file, buffer, size);

	file_close(file);
	return length;
}

static int read_in_steps(file_handle file, size_t limit, struct buffer *text)
{
	while (text->size <= limit) {
		char *room = buffer_reserve(text, LONG_READ_SIZE);

		if (!room)
			return -ERR_NOMEM;

		ptrdiff_t length = file_read_at(file, room, LONG_READ_SIZE, text->size);

		if (length < 0)
			return (int)length;
		room[length] = '\0';
		text->size += (size_t)length;
		if (!length)
			return 0;
	}
	return -ERR_FBIG;
}

int files_read_long(struct host *host, const char *path, size_t limit, struct buffer *text)
{
	file_handle file = files_open(host, path, OPEN_READ);
	int result = file < 0 ? file : read_in_steps(file, limit, text);

	file_close(file);
	if (result)
		buffer_release(text);
	return result;
}

int files_link(struct host *host, const char *path, struct path *target)
{
	ptrdiff_t length = file_read_link(host->root, path, target->text, sizeof(target->text));

	if (length < 0)
		return (int)length;
	if ((size_t)length == sizeof(target->text))
		return -ERR_NAMETOOLONG;
	target->text[length] = '\0';
	return 0;
}

int files_get_info(struct host *host, const char *path, struct file_info *info)
{
	file_handle file = files_open(host, path, OPEN_INFO);

	if (file < 0)
		return file;

	int result = file_get_info(file, info);

	file_close(file);
	return result;
}

bool files_exists(struct host *host, const char *path)
{
	file_handle file = files_open(host, path, OPEN_INFO);

	file_close(file);
	return file >= 0;
}

bool files_may_use(struct host *host, const char *path)
{
	return host_is_live(host) && !file_check_access(path);
}

int files_list(struct host *host, const char *path, const char *prefix, struct name_list *list)
{
	return dir_list_names(host->root, path, prefix, list);
}

int host_file_init(struct host_file *file, const char *path)
{
	*file = (struct host_file){ .path = strdup(path), .handle = NO_HANDLE };
	return file->path ? 0 : -ERR_NOMEM;
}

static void close_kept(struct host *host, struct host_file *file)
{
	if (file->handle < 0)
		return;
	file_close(file->handle);
	file->handle = NO_HANDLE;
	atomic_fetch_add(&host->spare_handles, 1);
}

ptrdiff_t files_read_kept(struct host *host, struct host_file *file, uint64_t now, char *buffer,
			  size_t size)
{
	if (file->handle >= 0 && now < file->trusted_until) {
		ptrdiff_t length = read_whole(file->handle, buffer, size);

		/* The file was removed, but a rebound driver may have made it again. */
		if (length != -ERR_NODEV)
			return length;
	}
	close_kept(host, file);

	file_handle handle = files_open(host, file->path, OPEN_READ);

	if (handle < 0)
		return handle;

	ptrdiff_t length = read_whole(handle, buffer, size);
	bool is_copy = file_get_system(handle) == SYSTEM_OTHER;

	file->handle = handle;
	file->trusted_until = is_copy ? now + COPY_TRUSTED_NS : UINT64_MAX;
	if (atomic_fetch_sub(&host->spare_handles, 1) <= 0)
		close_kept(host, file);
	return length;
}

void host_file_release(struct host *host, struct host_file *file)
{
	if (!file->path)
		return;
	close_kept(host, file);
	free(file->path);
	file->path = NULL;
}
