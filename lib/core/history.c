/* SPDX-License-Identifier: MIT */
#include "core/history.h"

#include "core/history_end.h"
#include "sources/vendor.h"

static int vendor_of(const struct accel_device *device)
{
	return vendor_id_by_name(accel_device_get_vendor(device));
}

bool history_is_skipped(const struct accel_context *context, const struct accel_device *device)
{
	return context->config->skips_health && kernel_log_covers(vendor_of(device));
}

bool history_poll(struct accel_context *context, bool *has_news)
{
	if (!context->reads_log)
		return true;

	int error = kernel_log_status(context->log).error;
	bool is_scanning = !context->rescan_at;

	if (!kernel_log_read(context->log, is_scanning))
		return false;
	*has_news |=
		kernel_log_get(context->log, 0) || error != kernel_log_status(context->log).error;
	return true;
}

static bool start_reading_if_needed(struct accel_context *context,
				    const struct accel_inventory *inventory)
{
	if (context->reads_log || context->config->skips_health)
		return true;

	/* A capture may hold a file that the user named, whatever its devices. */
	context->reads_log = context->kind == ACCEL_MACHINE_CAPTURE;
	for (size_t i = 0; i < inventory->device_count; i++)
		context->reads_log |= kernel_log_covers(vendor_of(inventory->devices[i]));
	if (!context->reads_log)
		context->reads_log = kernel_log_may_tell_of_lost_devices(context->log);
	return !context->reads_log || kernel_log_read(context->log, true);
}

static struct accel_device *device_at(const struct accel_inventory *inventory, int64_t address)
{
	for (size_t i = 0; i < inventory->device_count; i++)
		if (inventory->devices[i]->number[ATTR_PCI_ADDRESS] == address)
			return inventory->devices[i];
	return NULL;
}

/* Events stay with an address while its device is away, as they do for a process that starts then.
 */
static bool carry_over(struct accel_inventory *inventory, int64_t address, int vendor_id,
		       const struct event_list *events)
{
	struct accel_device *device = device_at(inventory, address);
	struct stray_events *stray = NULL;

	if (address < 0 || !events->count)
		return true;
	if (device)
		return device->events.count || vendor_of(device) != vendor_id ||
		       events_copy(&device->events, events);
	if (!inventory_add_stray(inventory, address, vendor_id, &stray))
		return false;
	return !stray || stray->events.count || events_copy(&stray->events, events);
}

static bool inherit(const struct accel_inventory *earlier, struct accel_inventory *inventory,
		    struct timestamp now)
{
	for (size_t i = 0; i < inventory->device_count; i++) {
		struct accel_device *device = inventory->devices[i];
		const struct accel_device *before =
			earlier ? inventory_find_same(earlier, device) : NULL;

		/* A card that was swapped in has another id, and no history. */
		if (before && !text_equal(before->id, device->id))
			before = NULL;
		if (!events_inherit(device, before, now))
			return false;
	}
	for (size_t i = 0; earlier && i < earlier->device_count; i++) {
		const struct accel_device *before = earlier->devices[i];

		if (!inventory_find_same(inventory, before) &&
		    kernel_log_covers(vendor_of(before)) &&
		    !carry_over(inventory, before->number[ATTR_PCI_ADDRESS], vendor_of(before),
				&before->events))
			return false;
	}
	for (size_t i = 0; earlier && i < earlier->stray_count; i++)
		if (!carry_over(inventory, earlier->strays[i].address, earlier->strays[i].vendor_id,
				&earlier->strays[i].events))
			return false;
	return true;
}

/*
 * Every GPU of a baseboard is linked to each of its switches, and the line does not say whose link
 * failed. So a switch's error spares only a card that has no links, beside others that may have.
 */
static bool is_off_the_fabric(const struct accel_device *device)
{
	const struct accel_inventory *inventory = device->inventory;

	for (size_t i = 0; device->number[ATTR_LINK_COUNT] == 0 && i < inventory->device_count; i++)
		if (inventory->devices[i]->number[ATTR_LINK_COUNT] != 0 &&
		    !inventory->devices[i]->is_skipped &&
		    vendor_of(inventory->devices[i]) == vendor_of(device))
			return true;
	return false;
}

static bool concerns(const struct log_message *message, const struct accel_device *device)
{
	int64_t address = device->number[ATTR_PCI_ADDRESS];
	bool is_in_slot = address >= 0 && (address & ~PCI_FUNCTION_MASK) == message->address;

	if (message->scope == LOG_DEVICE && address != message->address)
		return false;
	if (message->scope == LOG_SLOT && address != message->address &&
	    (!is_in_slot || device_at(device->inventory, message->address)))
		return false;
	if (message->scope == LOG_FABRIC && is_off_the_fabric(device))
		return false;
	return !message->vendor_id || vendor_of(device) == message->vendor_id;
}

static bool apply(const struct accel_context *context, const struct log_message *message,
		  struct event_list *events)
{
	if (message->ends)
		events_end(events, message->ends, INT64_MAX);
	if (message->keeps_hangs)
		events_keep_hangs(events);
	return !message->has_event ||
	       events_report(events, &message->event,
			     message->repeats ? REPORTER_LOG_REPEAT : REPORTER_LOG,
			     context->previous_sample_time);
}

static bool deliver(const struct accel_context *context, const struct log_message *message,
		    struct accel_inventory *inventory)
{
	struct stray_events *added;
	bool has_device = false;

	for (size_t i = 0; i < inventory->device_count; i++) {
		if (!concerns(message, inventory->devices[i]))
			continue;
		has_device = true;
		if (!apply(context, message, &inventory->devices[i]->events))
			return false;
	}
	if (!has_device && message->has_event &&
	    !inventory_add_stray(inventory, message->address, message->vendor_id, &added))
		return false;
	for (size_t i = 0; i < inventory->stray_count; i++) {
		struct stray_events *stray = &inventory->strays[i];
		bool is_meant = message->scope == LOG_VENDOR ||
				(!has_device && stray->address == message->address);

		if (is_meant && (!message->vendor_id || stray->vendor_id == message->vendor_id) &&
		    !apply(context, message, &stray->events))
			return false;
	}
	return true;
}

static bool add_reports(const struct accel_context *context, struct accel_device *device,
			struct timestamp now)
{
	for_each_source(source) {
		const struct source_device *known = context_source_device(context, device, source);

		for (size_t i = 0; known && i < known->event_count; i++)
			if (!events_add_report(&device->events, &known->events[i],
					       (unsigned)source->id, now,
					       context->previous_sample_time))
				return false;
	}
	return true;
}

/* The user has said that the file is this machine's, so a fault that fits no device is a problem.
 */
static bool report_stray(struct accel_inventory *inventory, const struct stray_events *stray,
			 uint64_t now)
{
	const struct accel_event *event = events_find_worst(&stray->events, now);
	struct strbuf text = stray_describe(stray, event), reason;

	if (inventory->log_is_named && event_verdict(event, now, &reason) != ACCEL_HEALTH_OK)
		return error_list_add(&inventory->problems,
				      &(struct problem){ .code = ACCEL_ERROR_BAD_DATA,
							 .native_code = NO_NATIVE_CODE,
							 .operation = LOG_OPERATION,
							 .message = text.text },
				      NULL, NULL);
	return attribute_list_add(&inventory->diagnostics,
				  &(struct attribute){ .text = text.text });
}

bool history_build(struct accel_context *context, struct accel_inventory *inventory,
		   struct timestamp now)
{
	const struct log_message *message;

	if (!start_reading_if_needed(context, inventory) ||
	    !inherit(context->inventory, inventory, now))
		return false;
	inventory->log_error = kernel_log_status(context->log).error;
	inventory->log_is_named = kernel_log_status(context->log).is_named;
	inventory->log_lacks_start = kernel_log_status(context->log).lacks_start;
	for (size_t i = 0; (message = kernel_log_get(context->log, i)); i++)
		if (!deliver(context, message, inventory))
			return false;
	for (size_t i = 0; i < inventory->device_count; i++) {
		struct accel_device *device = inventory->devices[i];

		inventory->log_is_skipped |= history_is_skipped(context, device);
		if (!add_reports(context, device, now))
			return false;
		history_settle(context, device, now);
	}
	for (size_t i = 0; i < inventory->stray_count; i++) {
		struct stray_events *stray = &inventory->strays[i];

		history_settle_stray(context, stray, now);
		if (!report_stray(inventory, stray, now.steady))
			return false;
	}
	return true;
}
