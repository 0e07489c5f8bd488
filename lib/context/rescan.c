/* SPDX-License-Identifier: MIT */
/* Deciding which sources a machine needs, and asking them what there is. */
#include "context/context.h"
#include "host/system.h"
#include "model/text.h"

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

static enum source_hint find_need(const struct accel_context *context, const struct source *source)
{
	bool asleep = false, awake = false, unbound = false;

	for (size_t i = 0; i < context->bus_count; i++) {
		if (!source->covers(&context->bus[i]))
			continue;
		asleep |= context->bus[i].state == ACCEL_STATE_ASLEEP;
		awake |= context->bus[i].state == ACCEL_STATE_OK;
		unbound |= context->bus[i].state == ACCEL_STATE_UNBOUND;
	}
	if (!source->is_library)
		return awake || asleep ? HINT_PRESENT : HINT_NONE;

	/* Loading a library wakes its vendor's devices. */
	if (asleep && !awake)
		return HINT_NONE;
	if (awake || unbound || context->config->named[source->origin])
		return HINT_PRESENT;
	return source->probe ? source->probe(context->host) : HINT_NONE;
}

static void post_scan(struct accel_context *context, enum origin origin, bool patient)
{
	struct session *session = &context->sessions[origin];
	enum source_hint need = find_need(context, session->source);
	bool slow = patient && session->source->is_library && !session->running;

	session->changed |= need != session->need;
	session->need = need;
	if (need == HINT_NONE) {
		session_stop(session);
		rest_note_asleep(&context->rests[origin]);
	} else if (!rest_is_resting(&context->rests[origin], clock_now())) {
		session_post_scan(session, &(struct bus){ context->bus, context->bus_count },
				  slow ? context->config->start_timeout
				       : context->config->reading_timeout);
	}
}

static bool library_has_identified(const struct accel_context *context,
				   const struct bus_device *device)
{
	const struct session *nvml = &context->sessions[ORIGIN_NVML];

	for (size_t i = 0; i < nvml->slot_count; i++) {
		const struct description *known = &nvml->slots[i]->description;

		if (description_number(known, ATTR_PCI_ADDRESS) == device->address)
			return description_text(known, ATTR_UUID) &&
			       description_text(known, ATTR_NAME) &&
			       description_number(known, ATTR_ALIAS_MINOR) >= 0;
	}
	return false;
}

/* Whether a source can be left out: if the library does its part or, on the second pass, as it did.
 */
static bool can_be_spared(const struct accel_context *context, const struct session *session,
			  bool library_has_spoken)
{
	const struct source *source = session->source;

	if (!source->is_redundant || session->need != HINT_NONE ||
	    !context->sessions[ORIGIN_NVML].source)
		return false;
	for (const struct bus_device *device = context->bus;
	     device < context->bus + context->bus_count; device++)
		if (source->covers(device) &&
		    !(source->is_redundant(device) &&
		      (!library_has_spoken || library_has_identified(context, device))))
			return false;
	return true;
}

bool context_rescan(struct accel_context *context, bool patient)
{
	bool posted[ORIGIN_COUNT] = { false };

	context->rescan_at = 0;
	if (!scan_bus(context))
		return false;
	for (int pass = 0; pass < 2; pass++) {
		for (enum origin origin = ORIGIN_DRIVERS; origin < ORIGIN_COUNT; origin++) {
			const struct session *session = &context->sessions[origin];

			if (!session->source || posted[origin] ||
			    can_be_spared(context, session, pass))
				continue;
			post_scan(context, origin, patient);
			posted[origin] = true;
		}
		sessions_wait(context->sessions, ORIGIN_COUNT);
	}
	if (!context_update_inventory(context))
		return false;
	context->rescan_at = clock_now() + RESCAN_PERIOD;
	return true;
}
