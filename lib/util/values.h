/* SPDX-License-Identifier: MIT */
/*
 * A sequence of typed values: the one binary encoding between our processes, used by the worker's
 * messages and by recordings. It never leaves the machine.
 */
#pragma once

#include "util/buffer.h"

enum value_type {
	VALUE_NONE, /* past the last */
	VALUE_NUMBER,
	VALUE_REAL,
	VALUE_BYTES,
	VALUE_SECRET, /* bytes that a capture masks */
};

struct value {
	enum value_type type;
	int64_t number;
	double real;
	const char *bytes; /* followed by a NUL; empty for the other types */
	size_t size;
};

/* Values that are yet to be taken. */
struct value_reader {
	const char *data;
	size_t size;
};

void values_put_number(struct buffer *out, int64_t number);
void values_put_real(struct buffer *out, double real);
void values_put_bytes(struct buffer *out, enum value_type type, const void *bytes, size_t size);
void values_put_text(struct buffer *out, const char *text);

/* VALUE_NONE at the end, or if the rest is no value. */
struct value values_take(struct value_reader *values);

/* Each takes one value, and is false or NULL if that has another type or size. */
bool values_take_number(struct value_reader *values, int64_t *number);
bool values_take_struct(struct value_reader *values, void *out, size_t size);
const char *values_take_text(struct value_reader *values);

/* Takes raw bytes, which must be there. */
static inline const char *values_skip(struct value_reader *values, size_t size)
{
	const char *start = values->data;

	values->data += size;
	values->size -= size;
	return start;
}

static inline struct value_reader values_in(const struct buffer *buffer)
{
	return (struct value_reader){ .data = buffer->data, .size = buffer->size };
}
