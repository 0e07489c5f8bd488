/* SPDX-License-Identifier: MIT */
/* A sample: one row for each device and partition of its inventory. */
#pragma once

#include "model/inventory.h"
#include "model/reading.h"

struct sample_row {
	field_set fields; /* those that were filled in; none if the query left the device out */
	enum accel_state state;
	struct accel_reading readings[FIELD_COUNT];
};

#define SHOWN_SOURCE_COUNT (SOURCE_COUNT - 1)

struct accel_source {
	enum source_id source_id;
	enum accel_source_state state;
	const char *reason;
	int64_t start_ns, reading_ns; /* -1 if unknown */
};

struct accel_sample {
	struct accel_inventory *inventory;
	struct accel_source sources[SHOWN_SOURCE_COUNT];
	double time;
	uint64_t steady; /* the same moment, in nanoseconds */
	struct error_list problems;
	struct sample_row rows[];
};

/* With empty rows, each in its device's state. NULL if memory ran out. */
struct accel_sample *sample_new(const struct accel_inventory *inventory, struct timestamp time);
