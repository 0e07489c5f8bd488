/* SPDX-License-Identifier: MIT */
#include "host/write.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/host_private.h"
#include "host/record.h"
#include "host/system.h"
#include "util/text.h"

/* A device file or a second link in a copied tree would lead out of it. */
static int open_for_writing(struct host *host, const char *path)
{
	struct file_status before;
	struct stat status;
	int fd = host->replay ? -EROFS : files_status(host, path, &before);

	if (fd || !S_ISREG(before.mode))
		return fd ? fd : -ENOTSUP;
	fd = files_open(host, path, O_WRONLY | O_NONBLOCK | O_NOCTTY);
	if (fd < 0 || (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_nlink <= 1))
		return fd;
	close(fd);
	return -EMLINK;
}

bool host_is_settable(struct host *host, const char *path)
{
	struct file_status status;
	bool settable = !host->replay && !files_status(host, path, &status) &&
			(status.mode & (S_IWUSR | S_IWGRP | S_IWOTH));

	return host_note_number(host, strfmt("settable %s", path).text, settable) > 0;
}

int host_check_write(struct host *host, const char *path)
{
	int fd = open_for_writing(host, path);

	if (fd >= 0)
		close(fd);
	return fd < 0 ? fd : 0;
}

int host_write(struct host *host, const char *path, const char *text)
{
	int fd = open_for_writing(host, path);
	ssize_t written;

	if (fd < 0)
		return fd;

	/* The kernel takes each call as a whole value. */
	do
		written = write(fd, text, strlen(text));
	while (written < 0 && errno == EINTR);

	int result = written < 0 ? -errno : (size_t)written < strlen(text) ? -EIO : 0;

	/* Only afterwards, so that a refusal leaves a copy as it was. Sysfs ignores it. */
	if (!result && ftruncate(fd, written))
		result = -errno;
	close(fd);
	return result;
}

int host_machine_name(struct host *host, char name[MACHINE_NAME_SIZE])
{
	struct stat status;

	if (host->replay)
		return -EROFS;
	if (host->root_fd < 0) {
		text_copy(name, MACHINE_NAME_SIZE, "live");
		return 0;
	}
	if (fstat(host->root_fd, &status))
		return -errno;
	snprintf(name, MACHINE_NAME_SIZE, "directory-%llu-%llu", (unsigned long long)status.st_dev,
		 (unsigned long long)status.st_ino);
	return 0;
}

static bool read_boot_id(struct host *host, char id[BOOT_ID_SIZE])
{
	ssize_t length = files_read(host, "/proc/sys/kernel/random/boot_id", id, BOOT_ID_SIZE);

	id[length < 0 ? 0 : length] = '\0';
	id[strspn(id, "0123456789abcdefghijklmnopqrstuvwxyz-")] = '\0';
	return *id;
}

void host_boot_id(struct host *host, char id[BOOT_ID_SIZE])
{
	if (!read_boot_id(host, id) && !read_boot_id(&(struct host){ .root_fd = -1 }, id))
		text_copy(id, BOOT_ID_SIZE, "unknown");
}

/* An orphan stays a zombie where nobody reaps it, and a zombie can have a thread in a driver. */
static bool may_still_run(long process)
{
	char text[4096];
	ssize_t length = files_read(&(struct host){ .root_fd = -1 },
				    path_of("/proc/%ld/status", process).text, text, sizeof(text));

	if (length < 0)
		return length == -EFBIG;
	text[length] = '\0';
	return !strstr(text, "\nState:\tZ") || !strstr(text, "\nThreads:\t1\n");
}

void process_await_end(long process, uint64_t deadline)
{
	while (may_still_run(process) && clock_now() < deadline)
		clock_sleep(2 * MILLISECOND);
}
