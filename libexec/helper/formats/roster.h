/* SPDX-License-Identifier: MIT */
/* The devices of a text that may report each many times, as a log does. The last report counts. */
#pragma once

#include <jansson.h>

#include "report.h"

struct roster {
	struct reader *reader;
	struct report *reports;
	size_t count;
	size_t next;	/* the place of the next report that has no identity */
	json_t *places; /* by identity; jansson serves as the hash table */

	/* The GPUs of which nvidia-smi gave a complaint and no report. */
	struct missing_gpu {
		int64_t address;
		int64_t index;
	} missing[MAX_DEVICES];
	size_t missing_count;
};

/* Call it while the reader's text is still whole. */
void roster_init(struct roster *roster, struct reader *reader);
void roster_release(struct roster *roster);

bool report_has_identity(const struct report *report);

/* Takes over what the report owns, unless it refuses. */
bool roster_add(struct roster *roster, struct report *report, size_t line);

/* From here on, reports with no identity are of the same devices again. */
void roster_begin_round(struct roster *roster);

bool roster_emit(struct roster *roster);
