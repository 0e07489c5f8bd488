/* SPDX-License-Identifier: MIT */
/*
 * Health is how a device is now, and it can recover. Events are what has happened to it, and stay.
 * Both belong to an inventory, so a sample has them through its own. A partition has its parent's.
 */
#ifndef ACCELCTL_HEALTH_H
#define ACCELCTL_HEALTH_H

#include <accelctl/inventory.h>

struct accel_event;

enum accel_health {
	ACCEL_HEALTH_UNKNOWN,  /* it sleeps, has no driver or library, or its driver cannot tell */
	ACCEL_HEALTH_OK,       /* no source knows of anything wrong */
	ACCEL_HEALTH_DEGRADED, /* it works, and needs attention */
	ACCEL_HEALTH_FAILED,   /* it should get no work */
};

/* The first thing to do about an event. */
enum accel_response {
	ACCEL_RESPONSE_NONE,
	ACCEL_RESPONSE_RESTART_APPLICATION,
	ACCEL_RESPONSE_INVESTIGATE, /* it depends on details that only the kernel's log has */
	ACCEL_RESPONSE_RESET_DEVICE,
	ACCEL_RESPONSE_REBOOT_HOST,
};

enum accel_event_kind {
	ACCEL_EVENT_XID,	       /* an error from NVIDIA's driver; the code is its XID */
	ACCEL_EVENT_UNCORRECTED_ERROR, /* an ECC or RAS count rose; the code is the new count */
	ACCEL_EVENT_PCIE_ERROR,	       /* the count of uncorrectable PCIe errors rose; likewise */
};

/* Names as in JSON. NULL past the last value, and for unknown health. */
ACCEL_API const char *accel_health_name(enum accel_health health);
ACCEL_API const char *accel_response_name(enum accel_response response);
ACCEL_API const char *accel_event_kind_name(enum accel_event_kind kind);

ACCEL_API enum accel_health accel_device_get_health(const struct accel_device *device);

/* Why it is degraded or has failed, a line each. NULL past the end. */
ACCEL_API const char *accel_device_get_health_reason(const struct accel_device *device,
						     size_t index);

/*
 * The latest 32 events that the context has seen, oldest first; NULL past the end. NVIDIA's driver
 * tells only of those that happen while the context is open.
 */
ACCEL_API const struct accel_event *accel_device_get_event(const struct accel_device *device,
							   size_t index);

/* When the context learnt of it, in seconds since the Unix epoch. */
ACCEL_API double accel_event_get_time(const struct accel_event *event);

/* Counts the device's events from 1, so that a reader can tell which are new or were dropped. */
ACCEL_API uint64_t accel_event_get_serial(const struct accel_event *event);
ACCEL_API enum accel_event_kind accel_event_get_kind(const struct accel_event *event);
ACCEL_API int64_t accel_event_get_code(const struct accel_event *event);

/* A few words, never NULL. */
ACCEL_API const char *accel_event_get_meaning(const struct accel_event *event);
ACCEL_API enum accel_response accel_event_get_response(const struct accel_event *event);

#endif
