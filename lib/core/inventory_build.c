/* SPDX-License-Identifier: MIT */
/* Building an inventory from what the sessions hold. */
#include "core/match.h"
#include "host/record.h"
#include "sources/naming.h"
#include "util/text.h"

static bool list_problems(const struct session *session, struct accel_inventory *inventory)
{
	if (session->need == NEED_NONE || session_is_absent(session))
		return true;
	if (!source_device_list_problems(&session->scan_task, &inventory->problems, NULL))
		return false;
	for (size_t i = 0; i < session->device_count; i++) {
		const struct source_device *slot = session->devices[i];

		if (!slot->problems.count && !source_device_is_stuck(slot))
			continue;

		const struct accel_device *device =
			inventory_find_slot(inventory, slot->source_id, (int)i);
		struct strbuf label = strfmt("%s device %zu", source_name(slot->source_id), i);
		struct error_device where = device ? error_device_of(device)
						   : (struct error_device){ -1, NULL, label.text };

		if (!source_device_list_problems(slot, &inventory->problems, &where))
			return false;
	}
	return true;
}

static bool list_notes(struct accel_inventory *inventory, const struct source_device *slot,
		       const char *subject)
{
	for (size_t i = 0; i < slot->description.count; i++) {
		const struct attribute *note = &slot->description.items[i];

		if (note->key == ATTR_NOTE && note->text &&
		    !attribute_list_add(
			    &inventory->diagnostics,
			    &(struct attribute){ .text = strfmt("%s%s: %s",
								source_name(slot->source_id),
								subject, note->text)
								 .text }))
			return false;
	}
	return true;
}

static bool list_diagnostics(const struct session *session, struct accel_inventory *inventory)
{
	const char *name = source_name(session->source->source_id);

	if (session->need == NEED_NONE)
		return true;
	if (session_is_absent(session))
		return attribute_list_add(
			&inventory->diagnostics,
			&(struct attribute){ .text = strfmt("%s: %s", name,
							    session->scan_task.problems.items[0]
								    ->problem.message)
							     .text });
	if (!list_notes(inventory, &session->scan_task, ""))
		return false;
	for (size_t i = 0; i < session->device_count; i++) {
		const struct accel_device *device =
			inventory_find_slot(inventory, session->source->source_id, (int)i);

		if (!list_notes(
			    inventory, session->devices[i],
			    (device ? strfmt(": %s", device->key) : strfmt(" device %zu", i)).text))
			return false;
	}
	return true;
}

static bool assess_health(struct accel_context *context, struct accel_device *device,
			  struct timestamp now)
{
	const struct accel_device *before =
		context->inventory ? inventory_find_same(context->inventory, device) : NULL;

	/* A card that was swapped in has another id, and no history. */
	if (!health_inherit(device, before && text_equal(before->id, device->id) ? before : NULL,
			    now))
		return false;
	for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++) {
		const struct source_device *slot =
			context_source_device(context, device, source_id);

		for (size_t i = 0; slot && i < slot->event_count; i++)
			if (!health_add_report(&device->health, &slot->events[i], source_id, now))
				return false;
	}
	return health_evaluate(device, now.steady, &context->health_expires_at);
}

static bool build(struct accel_context *context, struct accel_inventory *inventory)
{
	const struct session *session, *end = context->sessions + SOURCE_COUNT;
	struct timestamp now = host_timestamp(context->host);

	inventory->kind = context->kind;
	inventory->simulated = host_is_simulated(context->host);

	for (int fills_gaps = 0; fills_gaps < 2; fills_gaps++)
		for (session = context->sessions; session < end; session++)
			if (session->source && session->source->only_fills_gaps == fills_gaps &&
			    !match_session(context, session, inventory))
				return false;
	if (!name_devices(context->host, inventory) ||
	    !inventory_finalize(inventory, context->inventory))
		return false;
	for (session = context->sessions; session < end; session++)
		if (session->source &&
		    !(list_problems(session, inventory) && list_diagnostics(session, inventory)))
			return false;
	context->health_expires_at = UINT64_MAX;
	for (size_t i = 0; i < inventory->device_count; i++)
		if (!assess_health(context, inventory->devices[i], now))
			return false;
	return true;
}

bool context_update_inventory(struct accel_context *context)
{
	bool changed =
		!context->inventory || (context->health_expires_at != UINT64_MAX &&
					host_now(context->host) >= context->health_expires_at);
	bool out_of_memory = false;

	for (size_t i = 0; i < SOURCE_COUNT; i++) {
		changed |= context->sessions[i].changed;
		out_of_memory |= session_take_out_of_memory(&context->sessions[i]);
	}

	struct accel_inventory *inventory = changed && !out_of_memory ? inventory_new() : NULL;

	if (out_of_memory || (changed && (!inventory || !build(context, inventory)))) {
		accel_inventory_free(inventory);

		/* What the sessions hold may have gaps. */
		context->rescan_at = 0;
		return false;
	}
	if (!changed)
		return true;
	accel_inventory_free(context->inventory);
	context->inventory = inventory;
	for (struct session *session = context->sessions;
	     session < context->sessions + SOURCE_COUNT; session++) {
		session->changed = false;
		for (size_t i = 0; i < session->device_count; i++)
			session->devices[i]->event_count = 0;
	}
	return true;
}
