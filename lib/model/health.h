/* SPDX-License-Identifier: MIT */
/* A device's events, and the verdict on its health. */
#pragma once

#include <accelctl/health.h>

#include "model/attribute_list.h"

#define MAX_EVENTS 32

/* How long an event bears on health. A fault that lasts shows in what the sources say now. */
#define EVENT_TTL (300 * SECOND)

struct accel_event {
	double time;
	uint64_t expires_at; /* on the steady clock; 0 once the device has recovered */
	uint64_t serial;
	int64_t code;
	enum accel_event_kind kind;
	uint32_t reporters;	    /* a bit for each source that has reported it */
	char text[EVENT_TEXT_SIZE]; /* empty if the kind and code tell its meaning */
};

struct health {
	enum accel_health verdict;
	struct attribute_list reasons;
	struct accel_event *events;
	size_t event_count;
};

/* All of these return false if memory ran out. */

/* Call first. Takes over the events of the same device in an earlier inventory, if there is one. */
bool health_inherit(struct accel_device *device, const struct accel_device *before,
		    struct timestamp now);
bool health_add_event(struct health *health, enum accel_event_kind kind, int64_t code,
		      struct timestamp when);

/* Adds nothing if another source has just reported the same event. */
bool health_add_report(struct health *health, const struct event_report *report, unsigned reporter,
		       struct timestamp now);

/* Call last. Lowers *health_expires_at to when the verdict would change by itself. */
bool health_evaluate(struct accel_device *device, uint64_t now, uint64_t *health_expires_at);

void health_clear(struct health *health);
