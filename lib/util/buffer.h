/* SPDX-License-Identifier: MIT */
/*
 * A growing run of bytes. A failed allocation is remembered, so a writer checks once, at the end.
 */
#pragma once

#include "util/base.h"

struct buffer {
	char *data; /* followed by a NUL, once anything was added */
	size_t size;
	size_t capacity;
	bool failed;
};

/* Where the next size bytes may be written, or NULL. */
char *buffer_reserve(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_drop_front(struct buffer *buffer, size_t size);
void buffer_release(struct buffer *buffer);
