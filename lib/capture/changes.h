/* SPDX-License-Identifier: MIT */
/* From a recording of every call to what a capture keeps: the answers that have changed. */
#pragma once

#include "model/capture_entry.h"

struct changes {
	struct buffer known; /* the latest entry of each key, sorted */
	size_t unasked_size; /* of those that the last reading did not ask for */

	/* For each reading its start, its events and its changes. The caller takes them from here.
	 */
	struct buffer entries;
};

/*
 * Takes the whole entries of a recording that stops at the end of the listing or of a reading. A
 * call with no result by then has timed out. If memory runs out, entries.failed is set.
 */
void changes_add(struct changes *changes, struct value_reader *recording);
void changes_release(struct changes *changes);
