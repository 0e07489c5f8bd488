/* SPDX-License-Identifier: MIT */
/* Opening a path as if a directory were "/", so that no link and no ".." leads out of it. */
#pragma once

/* A descriptor, or a negative error number. */
int open_in_root(int root_fd, const char *path, int flags);

/* What open_in_root() does where openat2() is missing: before Linux 5.6, and in some sandboxes. */
int open_by_walking(int root_fd, const char *path, int flags);
