/* SPDX-License-Identifier: MIT */
#include "model/capture_entry.h"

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

static const char *skip(struct value_reader *values, size_t size)
{
	const char *start = values->data;

	values->data += size;
	values->size -= size;
	return start;
}

struct value values_take(struct value_reader *values)
{
	const struct value none = { .bytes = "" };
	struct value value = none;
	uint64_t size;

	if (values->size < VALUE_HEAD)
		return none;

	const char *head = skip(values, VALUE_HEAD);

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
	value.bytes = skip(values, value.size + 1);
	return value;
}

struct fault entry_fault(const struct capture_entry *entry)
{
	struct fault fault = { .kind = FAULT_TIMEOUT };

	if (entry->values.size == sizeof(fault))
		memcpy(&fault, entry->values.data, sizeof(fault));
	return fault;
}

struct entry_head entry_head_of(const struct capture_entry *entry)
{
	return (struct entry_head){
		.result = entry->result,
		.type = entry->type,
		.key_size = (uint32_t)strlen(entry->key) + 1,
		.values_size = (uint32_t)entry->values.size,
		.process = entry->process,
		.thread = entry->thread,
	};
}

void entry_put(struct buffer *out, const struct capture_entry *entry)
{
	struct entry_head head = entry_head_of(entry);

	buffer_append(out, &head, sizeof(head));
	buffer_append(out, entry->key, head.key_size);
	buffer_append(out, entry->values.data, head.values_size);
}

bool entry_take(struct value_reader *reader, struct capture_entry *entry)
{
	struct entry_head head;

	if (reader->size < sizeof(head))
		return false;
	memcpy(&head, reader->data, sizeof(head));
	if (head.type > ENTRY_FAULT || !head.key_size ||
	    (uint64_t)head.key_size + head.values_size > reader->size - sizeof(head) ||
	    reader->data[sizeof(head) + head.key_size - 1])
		return false;
	skip(reader, sizeof(head));
	*entry = (struct capture_entry){
		.type = head.type,
		.process = head.process,
		.thread = head.thread,
		.key = skip(reader, head.key_size),
		.result = head.result,
	};
	entry->values = (struct value_reader){ .data = skip(reader, head.values_size),
					       .size = head.values_size };
	return true;
}
