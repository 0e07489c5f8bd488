/* SPDX-License-Identifier: MIT */
#include "model/capture_entry.h"

#include <string.h>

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
	values_skip(reader, sizeof(head));
	*entry = (struct capture_entry){
		.type = head.type,
		.process = head.process,
		.thread = head.thread,
		.key = values_skip(reader, head.key_size),
		.result = head.result,
	};
	entry->values = (struct value_reader){ .data = values_skip(reader, head.values_size),
					       .size = head.values_size };
	return true;
}
