/* SPDX-License-Identifier: MIT */
/*
 * An entry is one host call with its result. A recording is a sequence of entries, and so is a
 * capture once the helper has read it. This form never leaves the machine; files are JSON.
 */
#pragma once

#include "model/fault.h"
#include "util/values.h"

enum entry_type {
	ENTRY_READING, /* the next reading begins */
	ENTRY_CALL,    /* a call begins; it shows which call never returned */
	ENTRY_RESULT,  /* valid until the same key has another result */
	ENTRY_EVENT,   /* a result that is replayed once */
	/* A call never returned. With no key it ends the open calls of a thread or process. */
	ENTRY_FAULT,
};

struct capture_entry {
	enum entry_type type;
	int process, thread;
	const char *key;
	int64_t result; /* a negative error number, or a vendor's code */
	struct value_reader values;
};

/* An ENTRY_FAULT holds the bytes of a struct fault, so that a signal handler can write it. */
static inline struct value_reader values_of_fault(const struct fault *fault)
{
	return (struct value_reader){ .data = (const char *)fault, .size = sizeof(*fault) };
}

struct fault entry_fault(const struct capture_entry *entry);

/* What comes before an entry's key and values. */
struct entry_head {
	int64_t result;
	uint32_t type, key_size, values_size;
	int32_t process, thread, unused;
};

struct entry_head entry_head_of(const struct capture_entry *entry);
void entry_put(struct buffer *out, const struct capture_entry *entry);

/* Takes the first entry from a sequence. False at the end, or if the rest is no entry. */
bool entry_take(struct value_reader *reader, struct capture_entry *entry);
