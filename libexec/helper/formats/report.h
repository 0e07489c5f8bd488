/* SPDX-License-Identifier: MIT */
/* What nvidia-smi or hl-smi says of one device at one time. */
#pragma once

#include "meanings.h"
#include "processes.h"
#include "reader.h"
#include "values.h"

#define REPORT_TEXT_SIZE 128

struct report {
	char text[TEXT_COUNT][REPORT_TEXT_SIZE]; /* empty if unknown */
	int64_t number[NUMBER_COUNT];		 /* negative if unknown */
	struct readings readings;
	bool lost;
	bool needs_reset;
	struct report *instances; /* of MIG */
	size_t instance_count;
	struct process_list processes;
};

void report_init(struct report *report);
void report_release(struct report *report);

/* Takes over all that a later report of the same device mentions, and leaves that one empty. */
void report_update(struct report *report, struct report *later);

/* Takes in one cell or element. False if the text cannot be what the meaning says. */
bool report_take(struct report *report, const struct meaning *meaning, const char *text,
		 const char *unit);

/* Whether nonsense here spoils the file. Elsewhere it may be a form that is new to us. */
bool meaning_is_essential(const struct meaning *meaning);

/* A compute capability such as "8.6". */
bool parse_capability(const char *text, int *major, int *minor);

/* PCI_ADDRESS_NONE if it is not given, whole or in parts. */
int64_t report_address(const struct report *report);

/* Begins a device, of the vendor that the reader's format implies. False if it refuses. */
bool report_emit(struct report *report, struct reader *reader);
