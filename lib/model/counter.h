/* SPDX-License-Identifier: MIT */
/* The one place where raw counters become totals and rates. */
#pragma once

#include "model/fact.h"

/* Counters tick about once a millisecond, so a rate over a shorter time would be noise. */
#define MIN_RATE_NS (8 * MILLISECOND)

/* Zeroed, it has seen nothing. */
struct counter {
	uint64_t count;
	uint64_t time_ns;
	double wrapped; /* the counts that wraps have taken off */
	double rate;
	bool started;
	bool has_rate;
	bool has_moved;
};

struct counter_result {
	enum accel_status status; /* fresh, seeded or stale */
	double value;
	double age_seconds;
};

struct counter_result counter_update(struct counter *counter, const struct measurement *now);
