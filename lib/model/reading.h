/* SPDX-License-Identifier: MIT */
/* Readings, and the rule that picks one when several sources answer. */
#pragma once

#include <accelctl/sample.h>

#include "model/field.h"
#include "model/source_id.h"

struct accel_reading {
	double value; /* meaningful only if fresh or stale */
	float age_seconds;
	uint8_t status;
	uint8_t source_id;
};

/* One source's readings of one device or partition. */
struct reading_set {
	field_set given;
	struct accel_reading of[FIELD_COUNT];
};

static inline bool reading_has_value(const struct accel_reading *reading)
{
	return reading->status == ACCEL_STATUS_FRESH || reading->status == ACCEL_STATUS_STALE;
}

/* Higher for a status that tells more. */
int status_rank(enum accel_status status);

/*
 * Fills in the wanted fields from the sets, which come in order of rising rank. A field that no set
 * can speak for becomes the fallback.
 */
void readings_merge(struct accel_reading merged[FIELD_COUNT], field_set wanted,
		    const struct reading_set *const *sets, size_t set_count,
		    struct accel_reading fallback);
