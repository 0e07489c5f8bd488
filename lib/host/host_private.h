/* SPDX-License-Identifier: MIT */
/* What the files of the host share. */
#pragma once

#include <stdatomic.h>

#include "host/host.h"
#include "host/replay.h"

/* What statfs() says of the kernel's own file systems. */
#define SYSFS_MAGIC_NUMBER 0x62656572
#define PROC_MAGIC_NUMBER 0x9fa0

struct host {
	int root_fd;
	int recording_fd;      /* -1 unless it records */
	struct replay *replay; /* NULL unless it replays */
	bool replay_was_live;
	struct fault replay_fault;
	atomic_int spare_descriptors;
	atomic_bool lacked_memory;
	int (*set_variable)(const char *, const char *, int);
};

/* A descriptor, which is closed on exec, or a negative errno. */
int files_open(struct host *host, const char *path, int flags);

/* The functions of host.h as the system answers them, with no recording and no replay. */
ssize_t files_read(struct host *host, const char *path, char *buffer, size_t size);
int files_read_long(struct host *host, const char *path, size_t limit, struct buffer *text);
ssize_t files_read_kept(struct host *host, struct host_file *file, uint64_t now, char *buffer,
			size_t size);
int files_link(struct host *host, const char *path, struct path *target);
bool files_exists(struct host *host, const char *path);
bool files_may_use(struct host *host, const char *path);
int files_status(struct host *host, const char *path, struct file_status *status);
int files_list(struct host *host, const char *path, const char *prefix, struct name_list *list);
int files_open_device(struct host *host, const char *path, enum node_access access);
int files_ioctl(int fd, unsigned long request, void *argument);
