/* SPDX-License-Identifier: MIT */
/* Asking the sources what there is. */
#include "core/machine.h"
#include "core/source_select.h"
#include "sources/tools/tools.h"
#include "util/text.h"

#define RESCAN_PERIOD (2 * SECOND)

static struct bus_device bus_device_of(const struct source_device *slot)
{
	const struct attribute_list *description = &slot->description;
	const char *platform_name = attribute_list_text(description, ATTR_PLATFORM_NAME);
	const char *driver = attribute_list_text(description, ATTR_DRIVER);
	struct bus_device device = {
		.address = attribute_list_number(description, ATTR_PCI_ADDRESS),
		.memory_total = attribute_list_number(description, ATTR_MEMORY_TOTAL),
		.vendor_id = (int32_t)attribute_list_number(description, ATTR_PCI_VENDOR_ID),
		.device_id = (int32_t)attribute_list_number(description, ATTR_PCI_DEVICE_ID),
		.state = (int32_t)slot->state,
		.can_suspend = attribute_list_number(description, ATTR_CAN_SUSPEND) == 1,
	};

	if (platform_name)
		text_copy(device.name, sizeof(device.name), platform_name);
	else
		pci_address_format(device.address, device.name);
	text_copy(device.driver, sizeof(device.driver), driver ? driver : "");
	return device;
}

static bool scan_bus(struct accel_context *context)
{
	struct session *session = &context->sessions[SOURCE_BUS];

	if (!session->source)
		return true;
	session->need = NEED_PRESENT;
	session_post_scan(session, NULL, 0);

	struct bus_device *devices =
		realloc(context->bus, (session->device_count + 1) * sizeof(*devices));

	if (!devices)
		return false;
	context->bus = devices;
	context->bus_count = session->device_count;
	for (size_t i = 0; i < session->device_count; i++)
		devices[i] = bus_device_of(session->devices[i]);
	return true;
}

static void post_scan(struct accel_context *context, enum source_id source_id,
		      bool allow_slow_start)
{
	struct session *session = &context->sessions[source_id];
	enum source_need need = need_of(context, source_id);
	uint64_t device_set = device_set_hash(context, source_id);

	session->changed |= need != session->need;
	session->need = need;
	if (need == NEED_NONE) {
		session_stop(session);
		idle_release_note_asleep(&context->idle_releases[source_id]);
		return;
	}
	if (device_set != session->device_set) {
		session_stop(session);
		session->finished = false;
		session->device_set = device_set;
	}
	if (!session->isolated && need_worker(context, source_id)) {
		session_stop(session);
		session->isolated = true;
	}
	if (session->finished ||
	    idle_release_is_resting(&context->idle_releases[source_id], host_now(context->host)))
		return;

	bool slow = allow_slow_start && session->source->is_library && !session->running;

	session_post_scan(session, &(struct bus){ context->bus, context->bus_count, NULL },
			  slow ? context->config->start_timeout : context->config->reading_timeout);
}

static bool has_tool(const struct bus_device *device)
{
	for (size_t i = 0; i < TOOL_COUNT; i++)
		if (tool_table[i].vendor_id == device->vendor_id)
			return true;
	return false;
}

/* Tools come last, and are told only of the devices that the other sources have left incomplete. */
static bool scan_tools(struct accel_context *context)
{
	struct session *session = &context->sessions[SOURCE_TOOLS];
	bool saved = context->kind == ACCEL_MACHINE_SAVED_FILE;
	struct tool_config tool_config = {
		machine_helper_request(context->config, NULL, context->config->start_timeout),
		context->config->named[SOURCE_TOOLS], saved ? &context->saved : NULL
	};
	struct bus_device *devices = calloc(context->bus_count + 1, sizeof(*devices));
	struct bus bus = { devices, 0, &tool_config };

	if (!devices)
		return false;
	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		size_t slot = (size_t)device->slot[SOURCE_BUS];

		if (slot < context->bus_count && has_tool(&context->bus[slot]) &&
		    (tool_config.forced || need_tool(context, device)))
			devices[bus.count++] = context->bus[slot];
	}

	enum source_need need = bus.count || tool_config.forced || saved ? NEED_PRESENT : NEED_NONE;

	session->changed |= need != session->need;
	session->need = need;
	if (need != NEED_NONE)
		session_post_scan(session, &bus, 0);
	free(devices);
	return context_update_inventory(context);
}

bool context_rescan(struct accel_context *context, bool allow_slow_start)
{
	bool posted[SOURCE_COUNT] = { false };

	context->rescan_at = 0;
	if (!scan_bus(context))
		return false;
	for (enum source_id source_id = SOURCE_BUS + 1; source_id < SOURCE_COUNT; source_id++)
		if (context->sessions[source_id].source)
			context->sessions[source_id].why_unneeded =
				need_explain_none(context, source_id);

	/* Some sources are needed only if NVML turns out not to do their part. */
	for (int pass = 0; pass < 2; pass++) {
		for (enum source_id source_id = SOURCE_DRIVERS; source_id < SOURCE_COUNT;
		     source_id++) {
			if (!context->sessions[source_id].source || posted[source_id] ||
			    can_defer(context, source_id, pass))
				continue;
			post_scan(context, source_id, allow_slow_start);
			posted[source_id] = true;
		}
		sessions_wait(context->sessions, SOURCE_COUNT);
	}
	for (enum source_id source_id = SOURCE_DRIVERS; source_id < SOURCE_COUNT; source_id++) {
		if (!context->sessions[source_id].running)
			continue;

		/* It has run beside NVML, so what NVML found just now is no news to it. */
		context->sessions[source_id].device_set = device_set_hash(context, source_id);
		session_stop_if_done(&context->sessions[source_id]);
	}
	if (!context_update_inventory(context) ||
	    (context->sessions[SOURCE_TOOLS].source && !scan_tools(context)))
		return false;
	context->rescan_at = host_now(context->host) + RESCAN_PERIOD;
	return true;
}
