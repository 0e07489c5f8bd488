/* SPDX-License-Identifier: MIT */
/*
 * A meter turns one source's measurements of one device into readings, and remembers its counters.
 */
#pragma once

#include "model/counter.h"
#include "model/reading.h"

struct meter {
	struct reading_set whole;
	struct reading_set *partitions; /* by index */
	size_t partition_count;
	struct meter_counter *counters;
	size_t counter_count;
	bool energy_stands_still;
};

/* Forgets the readings, for a new round. */
void meter_restart(struct meter *meter);

/* False if memory ran out. */
bool meter_add(struct meter *meter, enum origin origin, const struct measurement *measurement);

/* Makes every value stale, and of this age. */
void meter_age(struct meter *meter, double seconds);

/* NULL if nothing was ever measured for this partition. */
const struct reading_set *meter_readings(const struct meter *meter, int partition);

/* Forgets the counters too. */
void meter_clear(struct meter *meter);
