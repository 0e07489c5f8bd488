/* SPDX-License-Identifier: MIT */
#include "health.h"

#include <inttypes.h>
#include <string.h>

#include "common/device.h"
#include "common/message.h"

static bool had_reason(const struct accel_device *before, const char *reason)
{
	for (size_t i = 0; before && accel_device_get_health_reason(before, i); i++)
		if (!strcmp(accel_device_get_health_reason(before, i), reason))
			return true;
	return false;
}

static uint64_t last_serial(const struct accel_device *device)
{
	uint64_t serial = 0;

	for (size_t i = 0; device && accel_device_get_event(device, i); i++)
		serial = accel_event_get_serial(accel_device_get_event(device, i));
	return serial;
}

static void explain_device(const struct accel_device *device, const struct accel_device *before)
{
	size_t index = accel_device_get_index(device);
	const struct accel_event *event;
	const char *reason;

	/* The other kinds of event come with a reason, which says the same. */
	for (size_t i = 0; (event = accel_device_get_event(device, i)); i++)
		if (accel_event_get_kind(event) == ACCEL_EVENT_XID &&
		    accel_event_get_serial(event) > last_serial(before))
			print_error("device %zu: XID %" PRId64 ", %s; recommended action: %s",
				    index, accel_event_get_code(event),
				    accel_event_get_meaning(event),
				    accel_response_name(accel_event_get_response(event)));

	/* A problem has already said why a device is lost or does not answer. */
	if (accel_device_get_state(device) >= ACCEL_STATE_UNRESPONSIVE)
		return;
	for (size_t i = 0; (reason = accel_device_get_health_reason(device, i)); i++)
		if (!had_reason(before, reason))
			print_error("device %zu, %s: %s", index,
				    accel_health_name(accel_device_get_health(device)), reason);
}

void explain_health(const struct rows *rows, const struct accel_inventory *earlier)
{
	for (size_t i = 0; i < rows->count; i++) {
		const struct accel_device *device = rows->devices[i];

		if (accel_device_get_parent(device) ||
		    accel_device_get_inventory(device) == earlier)
			continue;
		if (earlier)
			explain_device(device,
				       find_device_by_id(earlier, accel_device_get_id(device)));
		else
			explain_device(device, NULL);
	}
}
