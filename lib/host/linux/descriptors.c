/* SPDX-License-Identifier: MIT */
#include "host/linux/descriptors.h"

#include <stdio.h>
#include <string.h>

#include "host/files.h"
#include "util/text.h"

#define DRM_MAJOR 226
#define FIRST_RENDER_MINOR 128

#define OTHER_FILE (-ERR_NODEV)

int search_begin(struct search *search)
{
	search->proc = files_open(search->host, "/proc", OPEN_DIRECTORY);
	if (search->proc < 0)
		return search->proc;
	search->is_real = file_get_system(search->proc) == SYSTEM_PROCFS;

	struct file_info info;
	char self[16] = "";

	search->has_our_pids =
		search->is_real && search->host->root < 0 &&
		file_read_link_at(search->proc, "self", self, sizeof(self) - 1) > 0 &&
		text_numbered(self, "") == process_id();
	search->has_counts =
		search->is_real && !file_get_info_at(search->proc, "self/fd", &info) && info.size;
	return 0;
}

bool search_finds_none(const struct search *search, int pid)
{
	struct file_info info;

	return search->has_counts &&
	       !file_get_info_at(search->proc, strfmt("%d/fd", pid).text, &info) && !info.size;
}

static file_handle open_descriptors(const struct search *search, int pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	if (!search->is_real && search->host->root >= 0)
		return files_open(search->host, path, OPEN_DIRECTORY);
	return file_open_at(search->proc, path + strlen("/proc/"), OPEN_DIRECTORY);
}

/* A container can be given a DRM device file under another's name. Its minor number is reliable. */
static void find_true_name(file_handle directory, const char *name, char *target, size_t size)
{
	struct file_info info;

	if (file_get_info_at(directory, name, &info) || !info.is_character_device ||
	    info.device_major != DRM_MAJOR)
		return;
	snprintf(target, size, "/dev/dri/%s%u",
		 info.device_minor < FIRST_RENDER_MINOR ? "card" : "renderD", info.device_minor);
}

/* The index of the descriptor's file in device_files, or OTHER_FILE, or an error. */
static ptrdiff_t find_device_file(const struct search *search, file_handle directory,
				  const char *name)
{
	char target[96];
	ptrdiff_t length = file_read_link_at(directory, name, target, sizeof(target) - 1);

	if (length < 0)
		return length;
	target[length] = '\0';
	if (!text_after(target, "/dev/"))
		return OTHER_FILE;

	char *suffix = strstr(target, " (deleted)");

	if (suffix)
		*suffix = '\0';
	if (search->is_real && text_after(target, "/dev/dri/"))
		find_true_name(directory, name, target, sizeof(target));
	for (size_t i = 0; i < search->device_files->count; i++)
		if (!strcmp(search->device_files->names[i], target))
			return (ptrdiff_t)i;
	return OTHER_FILE;
}

static ptrdiff_t find_by_number(const struct search *search, file_handle directory, int number)
{
	char name[16];

	snprintf(name, sizeof(name), "%d", number);
	return find_device_file(search, directory, name);
}

int open_fds_add(struct open_fds *open_fds, struct open_fd open_fd)
{
	struct open_fd *items = array_make_room(open_fds->items, open_fds->count, sizeof(*items));

	if (!items)
		return -ERR_NOMEM;
	open_fds->items = items;
	items[open_fds->count++] = open_fd;
	return 0;
}

static int add_found(struct descriptors *process, int number, ptrdiff_t index)
{
	struct open_fd found = { .pid = process->pid, .fd = number, .file = (size_t)index };

	return open_fds_add(&process->open_fds, found);
}

static bool is_denied(ptrdiff_t result)
{
	return result == -ERR_ACCES || result == -ERR_PERM;
}

/*
 * Listing the descriptors costs a third of a search. Where they are counted, that can be saved if
 * they are as many as before, and all still there. False if not.
 */
static bool search_by_number(const struct search *search, file_handle directory,
			     struct descriptors *process)
{
	const int *numbers = (const void *)process->numbers.data;
	size_t count = process->numbers.size / sizeof(*numbers);
	struct file_info info;

	if (!search->has_counts || !count || file_get_info(directory, &info) || info.size != count)
		return false;
	for (size_t i = 0; i < count; i++) {
		ptrdiff_t index = find_by_number(search, directory, numbers[i]);

		if (index == OTHER_FILE)
			continue;
		if (index < 0 || add_found(process, numbers[i], index)) {
			process->open_fds.count = 0;
			return false;
		}
	}
	return true;
}

/* Closes the directory. */
static int search_by_listing(const struct search *search, file_handle handle,
			     struct descriptors *process)
{
	struct dir_reader *directory;
	struct dir_entry entry;
	int result = dir_reader_open(handle, &directory); /* fails if the process has just ended */

	process->numbers.size = 0;
	if (result)
		return result;
	while (!result && dir_reader_next(directory, &entry)) {
		int number = text_numbered(entry.name, "");

		if (number < 0)
			continue;

		ptrdiff_t index = find_device_file(search, handle, entry.name);

		if (is_denied(index)) {
			process->open_fds.some_denied = true;
			break;
		}
		if (index >= 0)
			result = add_found(process, number, index);
		buffer_append(&process->numbers, &number, sizeof(number));
	}
	dir_reader_close(directory);
	return result;
}

int search_process(const struct search *search, struct descriptors *process)
{
	file_handle handle = open_descriptors(search, process->pid);

	process->open_fds.some_denied = is_denied(handle);
	if (handle < 0)
		return is_denied(handle) ? 0 : handle;

	/* Without CAP_SYS_PTRACE, root may list the descriptors of others, but read none. */
	process->open_fds.some_denied = is_denied(find_by_number(search, handle, 0));
	if (!process->open_fds.some_denied && !search_by_number(search, handle, process))
		return search_by_listing(search, handle, process);
	file_close(handle);
	return 0;
}

bool search_is_unchanged(const struct search *search, const struct descriptors *process)
{
	if (!process->open_fds.count)
		return true;

	file_handle handle = open_descriptors(search, process->pid);
	bool same = handle >= 0;

	for (size_t i = 0; same && i < process->open_fds.count; i++) {
		const struct open_fd *open_fd = &process->open_fds.items[i];

		same = find_by_number(search, handle, open_fd->fd) == (ptrdiff_t)open_fd->file;
	}
	file_close(handle);
	return same;
}
