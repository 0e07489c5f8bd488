/* SPDX-License-Identifier: MIT */
/* Asking the sources what there is. */
#include "context/machine.h"
#include "context/need.h"
#include "model/text.h"
#include "sources/tools/tools.h"

#define RESCAN_PERIOD (2 * SECOND)

static struct bus_device summarise(const struct slot *slot)
{
	const struct description *description = &slot->description;
	const char *platform_name = description_text(description, ATTR_PLATFORM_NAME);
	const char *driver = description_text(description, ATTR_DRIVER);
	struct bus_device device = {
		.address = description_number(description, ATTR_PCI_ADDRESS),
		.memory_total = description_number(description, ATTR_MEMORY_TOTAL),
		.vendor_id = (int32_t)description_number(description, ATTR_PCI_VENDOR_ID),
		.device_id = (int32_t)description_number(description, ATTR_PCI_DEVICE_ID),
		.state = (int32_t)slot->state,
		.can_suspend = description_number(description, ATTR_CAN_SUSPEND) == 1,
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
	struct session *session = &context->sessions[ORIGIN_BUS];

	if (!session->source)
		return true;
	session->need = HINT_PRESENT;
	session_post_scan(session, NULL, 0);

	struct bus_device *devices =
		realloc(context->bus, (session->slot_count + 1) * sizeof(*devices));

	if (!devices)
		return false;
	context->bus = devices;
	context->bus_count = session->slot_count;
	for (size_t i = 0; i < session->slot_count; i++)
		devices[i] = summarise(session->slots[i]);
	return true;
}

static void post_scan(struct accel_context *context, enum origin origin, bool patient)
{
	struct session *session = &context->sessions[origin];
	enum source_hint need = need_of(context, origin);
	uint64_t world = need_world(context, origin);

	session->changed |= need != session->need;
	session->need = need;
	if (need == HINT_NONE) {
		session_stop(session);
		rest_note_asleep(&context->rests[origin]);
		return;
	}
	if (world != session->world) {
		session_stop(session);
		session->finished = false;
		session->world = world;
	}
	if (!session->isolated && need_worker(context, origin)) {
		session_stop(session);
		session->isolated = true;
	}
	if (session->finished || rest_is_resting(&context->rests[origin], host_now(context->host)))
		return;

	bool slow = patient && session->source->is_library && !session->running;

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
	struct session *session = &context->sessions[ORIGIN_TOOLS];
	bool saved = context->kind == ACCEL_MACHINE_SAVED_FILE;
	struct tool_orders orders = {
		machine_errand(context->config, NULL, context->config->start_timeout),
		context->config->named[ORIGIN_TOOLS], saved ? &context->saved : NULL
	};
	struct bus_device *devices = calloc(context->bus_count + 1, sizeof(*devices));
	struct bus bus = { devices, 0, &orders };

	if (!devices)
		return false;
	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		size_t slot = (size_t)device->slot[ORIGIN_BUS];

		if (slot < context->bus_count && has_tool(&context->bus[slot]) &&
		    (orders.insisted || need_tool(context, device)))
			devices[bus.count++] = context->bus[slot];
	}

	enum source_hint need = bus.count || orders.insisted || saved ? HINT_PRESENT : HINT_NONE;

	session->changed |= need != session->need;
	session->need = need;
	if (need != HINT_NONE)
		session_post_scan(session, &bus, 0);
	free(devices);
	return context_update_inventory(context);
}

bool context_rescan(struct accel_context *context, bool patient)
{
	bool posted[ORIGIN_COUNT] = { false };

	context->rescan_at = 0;
	if (!scan_bus(context))
		return false;
	for (enum origin origin = ORIGIN_BUS + 1; origin < ORIGIN_COUNT; origin++)
		if (context->sessions[origin].source)
			context->sessions[origin].why_unneeded = need_explain_none(context, origin);

	/* Some sources are needed only if NVML turns out not to do their part. */
	for (int pass = 0; pass < 2; pass++) {
		for (enum origin origin = ORIGIN_DRIVERS; origin < ORIGIN_COUNT; origin++) {
			if (!context->sessions[origin].source || posted[origin] ||
			    need_can_wait(context, origin, pass))
				continue;
			post_scan(context, origin, patient);
			posted[origin] = true;
		}
		sessions_wait(context->sessions, ORIGIN_COUNT);
	}
	for (enum origin origin = ORIGIN_DRIVERS; origin < ORIGIN_COUNT; origin++) {
		if (!context->sessions[origin].running)
			continue;

		/* It has run beside NVML, so what NVML found just now is no news to it. */
		context->sessions[origin].world = need_world(context, origin);
		session_stop_if_done(&context->sessions[origin]);
	}
	if (!context_update_inventory(context) ||
	    (context->sessions[ORIGIN_TOOLS].source && !scan_tools(context)))
		return false;
	context->rescan_at = host_now(context->host) + RESCAN_PERIOD;
	return true;
}
