/* SPDX-License-Identifier: MIT */
#include "host/linux/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "host/host_private.h"
#include "host/system.h"
#include "util/text.h"

#define DRM_MAJOR 226
#define FIRST_RENDER_MINOR 128

#define OTHER_FILE (-ENODEV)

int search_begin(struct search *search)
{
	struct statfs system;

	search->proc = files_open(search->host, "/proc", O_RDONLY | O_DIRECTORY);
	if (search->proc < 0)
		return search->proc;
	search->is_real = !fstatfs(search->proc, &system) && system.f_type == PROC_MAGIC_NUMBER;

	char self[16] = "";

	search->has_our_pids = search->is_real && search->host->root_fd < 0 &&
			       readlinkat(search->proc, "self", self, sizeof(self) - 1) > 0 &&
			       text_numbered(self, "") == process_id();
	return 0;
}

static int open_descriptors(const struct search *search, int pid)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	if (!search->is_real && search->host->root_fd >= 0)
		return files_open(search->host, path, flags);

	int fd = openat(search->proc, path + strlen("/proc/"), flags);

	return fd < 0 ? -errno : fd;
}

/* A container can be given a DRM device file under another's name. Its minor number is reliable. */
static void find_true_name(int directory, const char *name, char *target, size_t size)
{
	struct stat node;

	if (!fstatat(directory, name, &node, 0) && S_ISCHR(node.st_mode) &&
	    major(node.st_rdev) == DRM_MAJOR)
		snprintf(target, size, "/dev/dri/%s%u",
			 minor(node.st_rdev) < FIRST_RENDER_MINOR ? "card" : "renderD",
			 minor(node.st_rdev));
}

/* The index of the descriptor's file in device_files, or OTHER_FILE, or an error. */
static ssize_t find_device_file(const struct search *search, int directory, const char *name)
{
	char target[96];
	ssize_t length = readlinkat(directory, name, target, sizeof(target) - 1);

	if (length < 0)
		return -errno;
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
			return (ssize_t)i;
	return OTHER_FILE;
}

static ssize_t find_by_number(const struct search *search, int directory, int number)
{
	char name[16];

	snprintf(name, sizeof(name), "%d", number);
	return find_device_file(search, directory, name);
}

int open_fds_add(struct open_fds *open_fds, struct open_fd open_fd)
{
	struct open_fd *items = array_make_room(open_fds->items, open_fds->count, sizeof(*items));

	if (!items)
		return -ENOMEM;
	open_fds->items = items;
	items[open_fds->count++] = open_fd;
	return 0;
}

static bool is_denied(ssize_t result)
{
	return result == -EACCES || result == -EPERM;
}

/*
 * Listing the descriptors costs a third of a search. Since Linux 6.2 the directory's size counts
 * them, so that can be saved if they are as many as before, and all still there. False if not.
 */
static bool search_by_number(const struct search *search, int directory,
			     struct descriptors *process)
{
	const int *numbers = (const void *)process->numbers.data;
	size_t count = process->numbers.size / sizeof(*numbers);
	struct stat status;

	if (!search->is_real || !count || fstat(directory, &status) ||
	    status.st_size != (off_t)count)
		return false;
	for (size_t i = 0; i < count; i++) {
		ssize_t node = find_by_number(search, directory, numbers[i]);

		if (node != OTHER_FILE &&
		    (node < 0 ||
		     open_fds_add(&process->open_fds,
				  (struct open_fd){ process->pid, numbers[i], (size_t)node }))) {
			process->open_fds.count = 0;
			return false;
		}
	}
	return true;
}

/* Closes the directory. */
static int search_by_listing(const struct search *search, int fd, struct descriptors *process)
{
	DIR *directory = fdopendir(fd);
	int result = directory ? 0 : -errno; /* ENOENT if the process has just ended */

	process->numbers.size = 0;
	if (!directory) {
		close(fd);
		return result;
	}
	for (const struct dirent *entry; !result && (entry = readdir(directory));) {
		int number = text_numbered(entry->d_name, "");

		if (number < 0)
			continue;

		ssize_t node = find_device_file(search, fd, entry->d_name);

		if (is_denied(node)) {
			process->open_fds.some_denied = true;
			break;
		}
		if (node >= 0)
			result = open_fds_add(
				&process->open_fds,
				(struct open_fd){ process->pid, number, (size_t)node });
		buffer_append(&process->numbers, &number, sizeof(number));
	}
	closedir(directory);
	return result;
}

int search_process(const struct search *search, struct descriptors *process)
{
	int fd = open_descriptors(search, process->pid);

	process->open_fds.some_denied = is_denied(fd);
	if (fd < 0)
		return is_denied(fd) ? 0 : fd;
	if (!search_by_number(search, fd, process))
		return search_by_listing(search, fd, process);
	close(fd);
	return 0;
}

bool search_is_unchanged(const struct search *search, const struct descriptors *process)
{
	if (!process->open_fds.count)
		return true;

	int fd = open_descriptors(search, process->pid);
	bool same = fd >= 0;

	for (size_t i = 0; same && i < process->open_fds.count; i++) {
		const struct open_fd *open_fd = &process->open_fds.items[i];

		same = find_by_number(search, fd, open_fd->fd) == (ssize_t)open_fd->node;
	}
	if (fd >= 0)
		close(fd);
	return same;
}
