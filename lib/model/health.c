/* SPDX-License-Identifier: MIT */
#include "model/health.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "model/device.h"
#include "model/xid.h"
#include "util/text.h"

/* A library and the kernel's log report one event within a poll or two of each other. */
#define SAME_EVENT_SECONDS 5

bool health_add_event(struct health *health, enum accel_event_kind kind, int64_t code,
		      struct timestamp when)
{
	if (!health->events)
		health->events = calloc(MAX_EVENTS, sizeof(*health->events));
	if (!health->events)
		return false;

	struct accel_event event = {
		.time = when.unix_time,
		.expires_at = when.steady + EVENT_TTL,
		.serial = 1,
		.code = code,
		.kind = kind,
	};

	if (health->event_count)
		event.serial += health->events[health->event_count - 1].serial;

	/* A storm of harmless events must not push out the one that matters. */
	if (health->event_count == MAX_EVENTS) {
		size_t dropped = 0;

		for (size_t i = MAX_EVENTS / 2; i--;)
			if (!health->events[i].expires_at ||
			    accel_event_get_response(&health->events[i]) <
				    ACCEL_RESPONSE_INVESTIGATE)
				dropped = i;
		memmove(&health->events[dropped], &health->events[dropped + 1],
			(--health->event_count - dropped) * sizeof(event));
	}
	health->events[health->event_count++] = event;
	return true;
}

bool health_add_report(struct health *health, const struct event_report *report, unsigned reporter,
		       struct timestamp now)
{
	bool has_time = report->unix_time > 0 && report->unix_time < now.unix_time;
	double time = has_time ? report->unix_time : now.unix_time;
	double age = (now.unix_time - time) * (double)SECOND;
	uint32_t bit = UINT32_C(1) << reporter;

	for (size_t i = 0; i < health->event_count; i++) {
		struct accel_event *known = &health->events[i];

		if (known->reporters && !(known->reporters & bit) && known->kind == report->kind &&
		    known->code == report->code && known->time - time <= SAME_EVENT_SECONDS &&
		    time - known->time <= SAME_EVENT_SECONDS) {
			known->reporters |= bit;
			return true;
		}
	}
	if (!health_add_event(health, report->kind, report->code, now))
		return false;

	struct accel_event *event = &health->events[health->event_count - 1];

	event->time = time;
	event->expires_at -= age < (double)EVENT_TTL ? (uint64_t)age : EVENT_TTL;
	event->reporters = bit;
	text_copy(event->text, sizeof(event->text), report->text);
	text_make_printable(event->text);
	return true;
}

/* A count that could not be read this time, as while the device sleeps, has not changed. */
static bool track_error_count(struct accel_device *device, const struct accel_device *before,
			      enum attribute_key key, enum accel_event_kind kind,
			      struct timestamp now)
{
	int64_t earlier = before ? before->number[key] : -1;

	if (device->number[key] < 0)
		device->number[key] = earlier;
	for (size_t i = 0; device->number[key] < earlier && i < device->health.event_count; i++)
		if (device->health.events[i].kind == kind)
			device->health.events[i].expires_at = 0;
	return device->number[key] <= earlier || !device->number[key] ||
	       health_add_event(&device->health, kind, device->number[key], now);
}

bool health_inherit(struct accel_device *device, const struct accel_device *before,
		    struct timestamp now)
{
	struct health *health = &device->health;

	if (before && before->health.event_count) {
		health->events = calloc(MAX_EVENTS, sizeof(*health->events));
		if (!health->events)
			return false;
		health->event_count = before->health.event_count;
		memcpy(health->events, before->health.events,
		       health->event_count * sizeof(*health->events));
	}

	/* To come back from being lost, it must have been reset. */
	for (size_t i = 0; before && i < health->event_count; i++)
		if (before->state == ACCEL_STATE_LOST && device->state < ACCEL_STATE_UNRESPONSIVE)
			health->events[i].expires_at = 0;
	return track_error_count(device, before, ATTR_UNCORRECTED_ERRORS,
				 ACCEL_EVENT_UNCORRECTED_ERROR, now) &&
	       track_error_count(device, before, ATTR_PCIE_ERRORS, ACCEL_EVENT_PCIE_ERROR, now);
}

static bool add_reason(struct health *health, enum accel_health verdict, const char *reason)
{
	if (verdict > health->verdict)
		health->verdict = verdict;
	for (size_t i = 0; i < health->reasons.count; i++)
		if (text_equal(health->reasons.items[i].text, reason))
			return true;
	return attribute_list_add(&health->reasons, &(struct attribute){ .text = reason });
}

static bool add_present_faults(struct accel_device *device)
{
	struct health *health = &device->health;
	char reason[96];

	if (device->state >= ACCEL_STATE_UNRESPONSIVE &&
	    !add_reason(health, ACCEL_HEALTH_FAILED,
			device->state == ACCEL_STATE_LOST ? "it has left the bus"
							  : "its driver does not answer"))
		return false;
	for (const struct attribute *item = device->lists.items;
	     item && item < device->lists.items + device->lists.count; item++)
		if ((item->key == ATTR_DEGRADED || item->key == ATTR_FAILED) && item->text &&
		    !add_reason(health,
				item->key == ATTR_FAILED ? ACCEL_HEALTH_FAILED
							 : ACCEL_HEALTH_DEGRADED,
				item->text))
			return false;
	if (device->number[ATTR_UNCORRECTED_ERRORS] <= 0)
		return true;
	snprintf(reason, sizeof(reason),
		 "uncorrected ECC errors since the driver started: %" PRId64,
		 device->number[ATTR_UNCORRECTED_ERRORS]);
	return add_reason(health, ACCEL_HEALTH_DEGRADED, reason);
}

/* A source that could not look has not found the device healthy, but any fault still counts. */
static bool add_unknown_reasons(struct accel_device *device)
{
	struct health *health = &device->health;

	for (size_t i = 0; i < device->lists.count; i++) {
		const struct attribute *item = &device->lists.items[i];

		if (item->key != ATTR_HEALTH_UNKNOWN || !item->text)
			continue;
		health->verdict = ACCEL_HEALTH_UNKNOWN;
		if (!add_reason(health, ACCEL_HEALTH_UNKNOWN, item->text))
			return false;
	}
	return true;
}

static bool add_event_reason(struct health *health, const struct accel_event *event)
{
	bool is_severe = accel_event_get_response(event) >= ACCEL_RESPONSE_RESET_DEVICE;
	char reason[EVENT_TEXT_SIZE + 32] = "the PCIe link has had uncorrectable errors (AER)";

	if (event->kind == ACCEL_EVENT_XID)
		snprintf(reason, sizeof(reason), "XID %" PRId64 ": %s", event->code,
			 accel_event_get_meaning(event));
	return add_reason(health, is_severe ? ACCEL_HEALTH_FAILED : ACCEL_HEALTH_DEGRADED, reason);
}

bool health_evaluate(struct accel_device *device, uint64_t now, uint64_t *health_expires_at)
{
	struct health *health = &device->health;

	health->verdict = device->state == ACCEL_STATE_OK && device->missing_source == NULL
				  ? ACCEL_HEALTH_OK
				  : ACCEL_HEALTH_UNKNOWN;
	if (!add_unknown_reasons(device) || !add_present_faults(device))
		return false;
	for (size_t i = 0; i < health->event_count; i++) {
		const struct accel_event *event = &health->events[i];

		/*
		 * The count of uncorrected errors is a reason already, and an application's fault
		 * is not the device's.
		 */
		if (now >= event->expires_at || event->kind == ACCEL_EVENT_UNCORRECTED_ERROR ||
		    accel_event_get_response(event) < ACCEL_RESPONSE_INVESTIGATE)
			continue;
		*health_expires_at = min_u64(*health_expires_at, event->expires_at);
		if (!add_event_reason(health, event))
			return false;
	}
	return true;
}

void health_clear(struct health *health)
{
	attribute_list_clear(&health->reasons);
	free(health->events);
}

const char *accel_health_name(enum accel_health health)
{
	static const char *const names[] = { [ACCEL_HEALTH_OK] = "ok",
					     [ACCEL_HEALTH_DEGRADED] = "degraded",
					     [ACCEL_HEALTH_FAILED] = "failed" };

	return NAME_IN(names, health);
}

const char *accel_response_name(enum accel_response response)
{
	static const char *const names[] = {
		[ACCEL_RESPONSE_NONE] = "none",
		[ACCEL_RESPONSE_RESTART_APPLICATION] = "restart_application",
		[ACCEL_RESPONSE_INVESTIGATE] = "investigate",
		[ACCEL_RESPONSE_RESET_DEVICE] = "reset_device",
		[ACCEL_RESPONSE_REBOOT_HOST] = "reboot_host",
	};

	return NAME_IN(names, response);
}

const char *accel_event_kind_name(enum accel_event_kind kind)
{
	static const char *const names[] = {
		[ACCEL_EVENT_XID] = "xid",
		[ACCEL_EVENT_UNCORRECTED_ERROR] = "uncorrected_error",
		[ACCEL_EVENT_PCIE_ERROR] = "pcie_error",
	};

	return NAME_IN(names, kind);
}

enum accel_health accel_device_get_health(const struct accel_device *device)
{
	return device_whole(device)->health.verdict;
}

const char *accel_device_get_health_reason(const struct accel_device *device, size_t index)
{
	const struct attribute_list *reasons = &device_whole(device)->health.reasons;

	return index < reasons->count ? reasons->items[index].text : NULL;
}

const struct accel_event *accel_device_get_event(const struct accel_device *device, size_t index)
{
	const struct health *health = &device_whole(device)->health;

	return index < health->event_count ? &health->events[index] : NULL;
}

double accel_event_get_time(const struct accel_event *event)
{
	return event->time;
}

uint64_t accel_event_get_serial(const struct accel_event *event)
{
	return event->serial;
}

enum accel_event_kind accel_event_get_kind(const struct accel_event *event)
{
	return event->kind;
}

int64_t accel_event_get_code(const struct accel_event *event)
{
	return event->code;
}

const char *accel_event_get_meaning(const struct accel_event *event)
{
	if (*event->text)
		return event->text;
	if (event->kind == ACCEL_EVENT_XID)
		return xid_find(event->code)->meaning;
	return event->kind == ACCEL_EVENT_PCIE_ERROR ? "an uncorrectable PCIe error"
						     : "an uncorrected ECC error";
}

enum accel_response accel_event_get_response(const struct accel_event *event)
{
	return event->kind == ACCEL_EVENT_XID ? xid_find(event->code)->response
					      : ACCEL_RESPONSE_INVESTIGATE;
}
