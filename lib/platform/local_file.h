/* SPDX-License-Identifier: MIT */
/* Whole files of the machine that we run on, as users name them. */
#pragma once

#include "platform/file.h"

/* "-" is standard input, and a pipe works too. -ERR_FBIG past the limit. */
int local_file_read(const char *path, size_t limit, struct buffer *bytes);

/*
 * Replaces a file in one step, or leaves it as it was; our own link to it stays a link. Anything
 * but a regular file, such as /dev/stdout, is simply written to.
 */
int local_file_replace(const char *path, const void *bytes, size_t size);

/* The same, for a file that goes on. Ending it puts it on the disk, and closes the handle. */
file_handle local_file_begin(const char *path, const void *bytes, size_t size);
int local_file_append(file_handle file, const void *bytes, size_t size, size_t *written);
int local_file_end(file_handle file);

/* Both wait for a pipe, even one that is non-blocking. */
int read_to_end(file_handle fd, size_t limit, struct buffer *bytes);
bool write_fully(file_handle fd, const void *bytes, size_t size);
