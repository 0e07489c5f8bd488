/* SPDX-License-Identifier: MIT */
/* Lines for a person. A failed allocation is remembered, so a writer checks once, at the end. */
#pragma once

#include "util/buffer.h"
#include "util/name_list.h"

struct lines {
	struct name_list list;
	bool failed;
};

/* Keeps a printable copy, unless that line is there already. */
void lines_printf(struct lines *lines, const char *format, ...) PRINTF_LIKE(2);

/* The same for a line of any length, or for none. It leaves the buffer empty for the next. */
void lines_take(struct lines *lines, struct buffer *line);

/* NULL past the end. */
const char *lines_get(const struct lines *lines, size_t index);
void lines_release(struct lines *lines);
