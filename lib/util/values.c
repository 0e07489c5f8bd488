/* SPDX-License-Identifier: MIT */
#include "util/values.h"

#include <string.h>

/* A value is its type's byte and eight more: itself, or the size of the bytes that follow. */
#define VALUE_HEAD 9

static void put_head(struct buffer *out, enum value_type type, const void *word)
{
	buffer_append(out, &(char){ (char)type }, 1);
	buffer_append(out, word, VALUE_HEAD - 1);
}

void values_put_number(struct buffer *out, int64_t number)
{
	put_head(out, VALUE_NUMBER, &number);
}

void values_put_real(struct buffer *out, double real)
{
	put_head(out, VALUE_REAL, &real);
}

void values_put_bytes(struct buffer *out, enum value_type type, const void *bytes, size_t size)
{
	put_head(out, type, &(uint64_t){ size });
	buffer_append(out, bytes, size);
	buffer_append(out, "", 1);
}

void values_put_text(struct buffer *out, const char *text)
{
	values_put_bytes(out, VALUE_BYTES, text, text ? strlen(text) : 0);
}

struct value values_take(struct value_reader *values)
{
	const struct value none = { .bytes = "" };
	struct value value = none;
	uint64_t size;

	if (values->size < VALUE_HEAD)
		return none;

	const char *head = values_skip(values, VALUE_HEAD);

	value.type = (enum value_type)(unsigned char)*head;
	if (value.type == VALUE_NUMBER || value.type == VALUE_REAL) {
		memcpy(value.type == VALUE_REAL ? (void *)&value.real : &value.number, head + 1,
		       sizeof(size));
		return value;
	}
	memcpy(&size, head + 1, sizeof(size));
	if (value.type > VALUE_SECRET || size >= values->size || values->data[size])
		return none;
	value.size = (size_t)size;
	value.bytes = values_skip(values, value.size + 1);
	return value;
}

bool values_take_number(struct value_reader *values, int64_t *number)
{
	struct value value = values_take(values);

	*number = value.number;
	return value.type == VALUE_NUMBER;
}

bool values_take_struct(struct value_reader *values, void *out, size_t size)
{
	struct value value = values_take(values);

	if (value.type != VALUE_BYTES || value.size != size)
		return false;
	memcpy(out, value.bytes, size);
	return true;
}

const char *values_take_text(struct value_reader *values)
{
	struct value value = values_take(values);

	return value.type == VALUE_BYTES ? value.bytes : NULL;
}
