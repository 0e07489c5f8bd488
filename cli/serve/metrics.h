/* SPDX-License-Identifier: MIT */
/* What one round of sampling found, and the series that are made of it. */
#pragma once

#include "common/columns.h"
#include "common/device.h"
#include "exposition.h"

struct round {
	const struct accel_sample *sample;
	const struct accel_processes *processes; /* NULL if nothing present is known of them */
	const struct columns *fields;

	/* The chosen devices, their partitions, and both together. Each list ends with NULL. */
	const struct accel_device **devices, **partitions, **units;
};

/* Takes the devices that the selection names, or all if it is NULL. */
void round_choose_devices(struct round *round, const struct accel_selection *selection);
void round_release(struct round *round);

/* Whether it only repeats the past, as a capture does after its end. */
bool round_is_stale(const struct round *round);

/* The labels that say which device, or which partition of it, a series is about. */
#define UNIT_LABELS(unit)                                                                          \
	"id", accel_device_get_id(whole_device(unit)), "partition", partition_id(unit)

/* NULL for a whole device. */
const char *partition_id(const struct accel_device *unit);

int count_readings(const struct round *round, const struct accel_device *device,
		   enum accel_status status);

/* NaN unless the reading is fresh: a scrape has no way to say that a value is old. */
double fresh_value(const struct round *round, const struct accel_device *unit,
		   enum accel_field field);

/* The next process on just this device or partition, counting from *place; or NULL. */
const struct accel_process *next_process_on(const struct round *round,
					    const struct accel_device *unit, size_t *place);

void write_identities(struct exposition *out, const struct round *round);
void write_conditions(struct exposition *out, const struct round *round);
void write_readings(struct exposition *out, const struct round *round);
void write_usage(struct exposition *out, const struct round *round, bool per_process);
void write_dcgm(struct exposition *out, const struct round *round);
