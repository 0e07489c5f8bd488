/* SPDX-License-Identifier: MIT */
/*
 * An entry is one thing that a host was asked, with its answer. A recording is a run of them, and
 * so is a capture once the helper has read it. This form never leaves the machine; files are JSON.
 */
#pragma once

#include "model/fault.h"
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
struct value values_take(struct value_reader *values);

static inline struct value_reader values_in(const struct buffer *buffer)
{
	return (struct value_reader){ buffer->data, buffer->size };
}

enum entry_type {
	ENTRY_READING,	/* the next reading begins */
	ENTRY_QUESTION, /* so that one that is never answered is known */
	ENTRY_ANSWER,	/* it stands until the same question has another */
	ENTRY_EVENT,	/* an answer that is given once */
	/* No answer came. With no key it ends the open questions of a thread, or of a process. */
	ENTRY_STALL,
};

struct capture_entry {
	enum entry_type type;
	int process, thread;
	const char *key;
	int64_t result; /* a negative errno, or a vendor's code */
	struct value_reader values;
};

/* The values of an ENTRY_STALL are a fault as it lies in memory, which a signal handler can give.
 */
static inline struct value_reader values_of_fault(const struct fault *fault)
{
	return (struct value_reader){ .data = (const char *)fault, .size = sizeof(*fault) };
}

struct fault entry_fault(const struct capture_entry *stall);

/* What comes before an entry's key and values. */
struct entry_head {
	int64_t result;
	uint32_t type, key_size, values_size;
	int32_t process, thread, unused;
};

struct entry_head entry_head_of(const struct capture_entry *entry);
void entry_put(struct buffer *out, const struct capture_entry *entry);

/* Takes the first entry off a run of them. False at the end, or if the rest is no entry. */
bool entry_take(struct value_reader *run, struct capture_entry *entry);
