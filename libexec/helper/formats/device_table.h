/* SPDX-License-Identifier: MIT */
/* The devices of a text that may report each many times, as a log does. The last report counts. */
#pragma once

#include <jansson.h>

#include "device_row.h"

struct device_table {
	struct reader *reader;
	struct device_row *rows;
	size_t count;
	size_t next;	   /* the place of the next report that has no identity */
	json_t *positions; /* by identity; jansson serves as the hash table */

	/* The GPUs of which nvidia-smi gave a complaint and no report. */
	struct missing_gpu {
		int64_t address;
		int64_t index;
	} missing[MAX_DEVICES];
	size_t missing_count;
};

/* Call it while the reader's text is still whole. */
void device_table_init(struct device_table *table, struct reader *reader);
void device_table_release(struct device_table *table);

bool device_row_has_identity(const struct device_row *row);

/* Takes over what the report owns, unless it refuses. */
bool device_table_add(struct device_table *table, struct device_row *row, size_t line);

/* From here on, reports with no identity are of the same devices again. */
void device_table_begin_iteration(struct device_table *table);

bool device_table_emit(struct device_table *table);
