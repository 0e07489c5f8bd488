/* SPDX-License-Identifier: MIT */
/* The arithmetic of one device's account, in whole numbers, which can be stored exactly. */
#pragma once

#include <accelctl/account.h>

#include "model/health.h"

/* Times are in microseconds, energy in millijoules, and utilisation in thousandths of a percent. */
/* clang-format off */
#define TAB_NUMBERS(X) \
	X(index) X(partition) X(health) X(shared) \
	/* The last readings, and who gave the counter. */ \
	X(counter) X(counter_origin) X(counter_moved) X(milliwatts) \
	/* What the counter has settled, and what power says of the time since. */ \
	X(energy) X(energy_gap) X(pending) X(pending_gap) X(pending_time) \
	/* What power says of the whole time, for a counter that never moves. */ \
	X(integral) X(integral_gap) \
	X(power_peak) X(busy) X(busy_time) X(busy_gap) X(busy_peak) X(idle_time) \
	X(memory_peak) X(throttled_time) X(own_busy) X(own_time) X(own_memory_peak)
/* clang-format on */

struct accel_tab {
	char *key, *id, *name; /* the key is that of the whole device */
#define X(name) int64_t name;
	TAB_NUMBERS(X) /* -1 where nothing is known yet */
#undef X
	struct health events;
	uint64_t last_serial; /* of the events in the present context */
};

/* Each is NaN where it is unknown. */
struct tab_readings {
	double joules, watts, percent, bytes, throttle_reasons;
	enum origin counter_origin;
	bool asleep;
};

void tab_init(struct accel_tab *tab);
void tab_release(struct accel_tab *tab);

/* With no time, the readings only set the mark. */
void tab_add(struct accel_tab *tab, const struct tab_readings *now, int64_t microseconds);

/* A job's own processes, and how many others there are, or -1. */
void tab_add_own(struct accel_tab *tab, double percent, int64_t bytes, int others,
		 int64_t microseconds);

/* Keeps only what a counter and the last readings can vouch for. */
void tab_forget_samples(struct accel_tab *tab);
