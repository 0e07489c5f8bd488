/* SPDX-License-Identifier: MIT */
/* The real files of the described machine. */
#include "host/host_private.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "platform/linux/confine.h"
#include "util/text.h"

/* Unlike a kernel file, one in a copied tree can be replaced under our descriptor. */
#define COPY_TRUSTED_NS (10 * MILLISECOND)

/* A pipe or terminal in a copied tree must neither block us nor become ours. */
#define SAFE_OPEN_FLAGS (O_NONBLOCK | O_NOCTTY)

int files_open(struct host *host, const char *path, int flags)
{
	if (!host_is_live(host))
		return open_in_root(host->root_fd, path, flags | O_CLOEXEC);

	int fd = open(path, flags | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

/* One call is enough: the kernel makes up these files whole, and pread() refuses a pipe. */
static inline ssize_t read_whole(int fd, char *buffer, size_t size)
{
	ssize_t length;

	do
		length = pread(fd, buffer, size, 0);
	while (length < 0 && errno == EINTR);
	if (length < 0)
		return -errno;
	return (size_t)length < size ? length : -EFBIG;
}

ssize_t files_read(struct host *host, const char *path, char *buffer, size_t size)
{
	int fd = files_open(host, path, O_RDONLY | SAFE_OPEN_FLAGS);

	if (fd < 0)
		return fd;

	ssize_t length = read_whole(fd, buffer, size);

	close(fd);
	return length;
}

int files_read_long(struct host *host, const char *path, size_t limit, struct buffer *text)
{
	const size_t step = 65536;
	int fd = files_open(host, path, O_RDONLY | SAFE_OPEN_FLAGS), result = fd < 0 ? fd : 1;

	while (result > 0) {
		char *room = text->size > limit ? NULL : buffer_reserve(text, step);
		ssize_t length = room ? pread(fd, room, step, (off_t)text->size) : -1;

		if (length >= 0) {
			room[length] = '\0';
			text->size += (size_t)length;
		}
		result = text->failed ? -ENOMEM : !room ? -EFBIG : length < 0 ? -errno : length > 0;
	}
	if (fd >= 0)
		close(fd);
	if (result)
		buffer_release(text);
	return result;
}

static ssize_t read_link(struct host *host, const char *path, char *target, size_t size)
{
	int fd = host_is_live(host) ? AT_FDCWD : files_open(host, path, O_PATH | O_NOFOLLOW);

	if (fd < 0 && !host_is_live(host))
		return fd;

	ssize_t length = readlinkat(fd, host_is_live(host) ? path : "", target, size);

	/* The name exists if we could open it, so it is just not a link. */
	if (length < 0)
		length = host_is_live(host) ? -errno : -EINVAL;
	if (!host_is_live(host))
		close(fd);
	return length;
}

int files_link(struct host *host, const char *path, struct path *target)
{
	ssize_t length = read_link(host, path, target->text, sizeof(target->text));

	if (length < 0 || (size_t)length == sizeof(target->text))
		return length < 0 ? (int)length : -ENAMETOOLONG;
	target->text[length] = '\0';
	return 0;
}

int files_status(struct host *host, const char *path, struct file_status *status)
{
	int fd = files_open(host, path, O_PATH);
	struct stat found;

	if (fd < 0)
		return fd;

	int result = fstat(fd, &found) ? -errno : 0;

	close(fd);
	if (!result)
		*status = (struct file_status){ found.st_mode, found.st_uid, found.st_gid };
	return result;
}

bool files_exists(struct host *host, const char *path)
{
	int fd = files_open(host, path, O_PATH);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

bool files_may_use(struct host *host, const char *path)
{
	if (!host_is_live(host))
		return false;

	/* Some container runtimes forbid the newer call that AT_EACCESS needs. */
	return !faccessat(AT_FDCWD, path, R_OK | W_OK,
			  getuid() == geteuid() && getgid() == getegid() ? 0 : AT_EACCESS);
}

static int collect_names(DIR *directory, const char *prefix, struct name_list *list)
{
	int result = 0;

	for (const struct dirent *entry; !result && (entry = readdir(directory));)
		if (entry->d_name[0] != '.' && text_after(entry->d_name, prefix))
			result = name_list_add(list, entry->d_name);
	return result;
}

int files_list(struct host *host, const char *path, const char *prefix, struct name_list *list)
{
	int fd = files_open(host, path, O_RDONLY | O_DIRECTORY);

	*list = (struct name_list){ 0 };
	if (fd < 0)
		return fd;

	DIR *directory = fdopendir(fd);

	if (!directory) {
		int error = -errno;

		close(fd);
		return error;
	}

	int result = collect_names(directory, prefix, list);

	closedir(directory);
	if (result)
		name_list_free(list);
	else
		name_list_sort(list);
	return result;
}

static bool is_kernel_file(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) &&
	       (system.f_type == SYSFS_MAGIC_NUMBER || system.f_type == PROC_MAGIC_NUMBER);
}

int host_file_init(struct host_file *file, const char *path)
{
	*file = (struct host_file){ .path = strdup(path), .fd = -1 };
	return file->path ? 0 : -ENOMEM;
}

static void drop_descriptor(struct host *host, struct host_file *file)
{
	if (file->fd < 0)
		return;
	close(file->fd);
	file->fd = -1;
	atomic_fetch_add(&host->spare_descriptors, 1);
}

ssize_t files_read_kept(struct host *host, struct host_file *file, uint64_t now, char *buffer,
			size_t size)
{
	if (file->fd >= 0 && now < file->trusted_until) {
		ssize_t length = read_whole(file->fd, buffer, size);

		/* ENODEV: the file was removed, but a rebound driver may have made it again. */
		if (length != -ENODEV)
			return length;
	}
	drop_descriptor(host, file);

	int fd = files_open(host, file->path, O_RDONLY | SAFE_OPEN_FLAGS);

	if (fd < 0)
		return fd;

	ssize_t length = read_whole(fd, buffer, size);

	file->fd = fd;
	file->trusted_until = is_kernel_file(fd) ? UINT64_MAX : now + COPY_TRUSTED_NS;
	if (atomic_fetch_sub(&host->spare_descriptors, 1) <= 0)
		drop_descriptor(host, file);
	return length;
}

void host_file_release(struct host *host, struct host_file *file)
{
	if (!file->path)
		return;
	drop_descriptor(host, file);
	free(file->path);
	file->path = NULL;
}

/* In a copied tree a real node would lead to this machine's device, not to the described one's. */
static bool is_foreign_device_file(struct host *host, const char *path)
{
	struct stat status;
	int node = files_open(host, path, O_PATH);
	int sysfs = files_open(host, "/sys", O_PATH);
	bool plain = node < 0 || (!fstat(node, &status) && S_ISREG(status.st_mode));
	bool mounted = sysfs >= 0 && is_kernel_file(sysfs);

	if (node >= 0)
		close(node);
	if (sysfs >= 0)
		close(sysfs);
	return !plain && !mounted;
}

int files_open_device(struct host *host, const char *path, enum node_access access)
{
	if (!host_is_live(host) && is_foreign_device_file(host, path))
		return -ENOENT;
	return files_open(host, path,
			  (access == NODE_WRITE ? O_WRONLY : O_RDONLY) | SAFE_OPEN_FLAGS);
}

int files_ioctl(int fd, unsigned long request, void *argument)
{
	int result;

	do
#ifdef __GLIBC__
		result = ioctl(fd, request, argument);
#else
		result = ioctl(fd, (int)request, argument);
#endif
	while (result < 0 && errno == EINTR);
	return result < 0 ? -errno : 0;
}

void host_node_close(struct host_node *node)
{
	if (node->fd >= 0)
		close(node->fd);
}
