/* SPDX-License-Identifier: MIT */
/* A device's events, and the verdict on its health. */
#pragma once

#include <accelctl/health.h>

#include "model/description.h"

#define MOST_EVENTS 32

/* How long an event bears on health. A fault that lasts shows in what the sources say now. */
#define EVENT_WEIGHS_FOR (300 * SECOND)

struct accel_event {
	double time;
	uint64_t weighs_until; /* on the steady clock; 0 once the device has recovered */
	uint64_t serial;
	int64_t code;
	enum accel_event_kind kind;
};

struct health {
	enum accel_health verdict;
	struct description reasons;
	struct accel_event *events;
	size_t event_count;
};

/* All of these return false if memory ran out. */

/* Call first. Takes over the events of the same device in an earlier inventory, if there is one. */
bool health_inherit(struct accel_device *device, const struct accel_device *before,
		    struct moment now);
bool health_add_event(struct health *health, enum accel_event_kind kind, int64_t code,
		      struct moment when);

/* Call last. Lowers *review_at to when the verdict would change by itself. */
bool health_judge(struct accel_device *device, uint64_t now, uint64_t *review_at);

void health_clear(struct health *health);
