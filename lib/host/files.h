/* SPDX-License-Identifier: MIT */
/* The host calls of host.h on real files, with no recording. Never call them in a replay. */
#pragma once

#include "host/host.h"
#include "host/host_private.h"

file_handle files_open(struct host *host, const char *path, enum open_mode mode);
ptrdiff_t files_read(struct host *host, const char *path, char *buffer, size_t size);
int files_read_long(struct host *host, const char *path, size_t limit, struct buffer *text);
ptrdiff_t files_read_kept(struct host *host, struct host_file *file, uint64_t now, char *buffer,
			  size_t size);
int files_link(struct host *host, const char *path, struct path *target);
bool files_exists(struct host *host, const char *path);
bool files_may_use(struct host *host, const char *path);
int files_get_info(struct host *host, const char *path, struct file_info *info);
int files_list(struct host *host, const char *path, const char *prefix, struct name_list *list);
