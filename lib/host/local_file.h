/* SPDX-License-Identifier: MIT */
/* Files of the machine that we run on, as users name them. Failures are negative errno values. */
#pragma once

#include "util/buffer.h"

/* "-" is standard input, and pipes serve too. -EFBIG past the limit. */
int local_file_read(const char *path, size_t limit, struct buffer *bytes);
int read_to_end(int fd, size_t limit, struct buffer *bytes);

/*
 * Replaces a file in one step, or leaves it as it was; our own link to it stays a link. What is no
 * regular file, such as /dev/stdout, is simply written to.
 */
int local_file_replace(const char *path, const void *bytes, size_t size);

/* Whether all of it was written; errno says why not. */
bool write_fully(int fd, const void *bytes, size_t size);
