/* SPDX-License-Identifier: MIT */
/* Building an inventory from what the sessions hold. */
#include "context/coverage.h"
#include "host/record.h"
#include "model/text.h"
#include "sources/naming.h"

static bool list_problems(const struct session *session, struct accel_inventory *inventory)
{
	if (session->need == HINT_NONE || session_is_absent(session))
		return true;
	if (!slot_list_problems(&session->self, &inventory->problems, NULL))
		return false;
	for (size_t i = 0; i < session->slot_count; i++) {
		const struct slot *slot = session->slots[i];

		if (!slot->problems.count && !slot_is_stuck(slot))
			continue;

		const struct accel_device *device =
			inventory_find_slot(inventory, slot->origin, (int)i);
		struct phrase label = phrase_of("%s device %zu", origin_name(slot->origin), i);
		struct error_place place = device ? device_place(device)
						  : (struct error_place){ -1, NULL, label.text };

		if (!slot_list_problems(slot, &inventory->problems, &place))
			return false;
	}
	return true;
}

static bool list_notes(struct accel_inventory *inventory, const struct slot *slot,
		       const char *subject)
{
	for (size_t i = 0; i < slot->description.count; i++) {
		const struct attribute *note = &slot->description.items[i];

		if (note->key == ATTR_NOTE && note->text &&
		    !description_add(
			    &inventory->diagnostics,
			    &(struct attribute){ .text = phrase_of("%s%s: %s",
								   origin_name(slot->origin),
								   subject, note->text)
								 .text }))
			return false;
	}
	return true;
}

static bool list_diagnostics(const struct session *session, struct accel_inventory *inventory)
{
	const char *name = origin_name(session->source->origin);

	if (session->need == HINT_NONE)
		return true;
	if (session_is_absent(session))
		return description_add(
			&inventory->diagnostics,
			&(struct attribute){
				.text = phrase_of("%s: %s", name,
						  session->self.problems.items[0]->problem.message)
						.text });
	if (!list_notes(inventory, &session->self, ""))
		return false;
	for (size_t i = 0; i < session->slot_count; i++) {
		const struct accel_device *device =
			inventory_find_slot(inventory, session->source->origin, (int)i);

		if (!list_notes(
			    inventory, session->slots[i],
			    (device ? phrase_of(": %s", device->key) : phrase_of(" device %zu", i))
				    .text))
			return false;
	}
	return true;
}

static bool assess_health(struct accel_context *context, struct accel_device *device,
			  struct moment now)
{
	const struct accel_device *before =
		context->inventory ? inventory_counterpart(context->inventory, device) : NULL;

	/* A card that was swapped in has another id, and no history. */
	if (!health_inherit(device, before && text_equal(before->id, device->id) ? before : NULL,
			    now))
		return false;
	for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++) {
		const struct slot *slot = context_slot(context, device, origin);

		for (size_t i = 0; slot && i < slot->event_count; i++)
			if (!health_add_event(&device->health, ACCEL_EVENT_XID, slot->events[i],
					      now))
				return false;
	}
	return health_judge(device, now.steady, &context->review_at);
}

static bool build(struct accel_context *context, struct accel_inventory *inventory)
{
	const struct session *session, *end = context->sessions + ORIGIN_COUNT;
	struct moment now = host_moment(context->host);

	inventory->kind = context->kind;
	inventory->simulated = host_is_simulated(context->host);

	for (int fills_gaps = 0; fills_gaps < 2; fills_gaps++)
		for (session = context->sessions; session < end; session++)
			if (session->source && session->source->only_fills_gaps == fills_gaps &&
			    !coverage_join(context, session, inventory))
				return false;
	if (!name_devices(context->host, inventory) ||
	    !inventory_seal(inventory, context->inventory))
		return false;
	for (session = context->sessions; session < end; session++)
		if (session->source &&
		    !(list_problems(session, inventory) && list_diagnostics(session, inventory)))
			return false;
	context->review_at = UINT64_MAX;
	for (size_t i = 0; i < inventory->device_count; i++)
		if (!assess_health(context, inventory->devices[i], now))
			return false;
	return true;
}

bool context_update_inventory(struct accel_context *context)
{
	bool changed = !context->inventory || (context->review_at != UINT64_MAX &&
					       host_now(context->host) >= context->review_at);
	bool out_of_memory = false;

	for (size_t i = 0; i < ORIGIN_COUNT; i++) {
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
	     session < context->sessions + ORIGIN_COUNT; session++) {
		session->changed = false;
		for (size_t i = 0; i < session->slot_count; i++)
			session->slots[i]->event_count = 0;
	}
	return true;
}
