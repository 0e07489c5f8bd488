/* SPDX-License-Identifier: MIT */
/* Look-ups in a tool's JSON. Keys and types change between releases, so each accepts any value. */
#pragma once

#include <jansson.h>

#include "processes.h"
#include "reader.h"
#include "values.h"

/* The value at a path such as "asic.market_name", or NULL. */
json_t *member(const json_t *object, const char *path);

/* The string there; NULL if it is anything else, or a word such as "N/A". */
const char *member_text(const json_t *object, const char *path);

/* A number up to the limit, given as such or as a string, which may be "0x..."; else -1. */
int64_t member_number(const json_t *object, const char *path, int64_t limit);

/* PCI_ADDRESS_NONE if there is none, with a warning if there is something else. */
int64_t member_address(struct reader *reader, const json_t *object, const char *path);

/* Takes 5, "5", "5 W" or {"value": 5, "unit": "W"}, unless the field already has a value. */
void take_quantity(struct readings *readings, enum accel_field field, const json_t *quantity,
		   const char *unit);

/* Adds the process that the entry describes, or notes that it lacks a PID. False on error. */
bool take_process(struct reader *reader, struct process_list *list, const json_t *entry,
		  const char *command_key, int64_t memory);
