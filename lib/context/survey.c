/* SPDX-License-Identifier: MIT */
/* Building an inventory from what the sessions hold. */
#include "context/coverage.h"
#include "sources/names.h"

static bool name_the_unnamed(struct accel_inventory *inventory)
{
	struct name_finder finder = { 0 };
	bool stored = true;

	for (size_t i = 0; i < inventory->device_count && stored; i++) {
		struct accel_device *device = inventory->devices[i];
		struct name_key key = { accel_device_get_pci_vendor_id(device),
					accel_device_get_pci_device_id(device),
					(int)device->number[ATTR_PCI_REVISION],
					accel_device_get_kind(device) };

		if (key.vendor < 0)
			key.vendor = catalog_vendor_id(device->text[ATTR_VENDOR]);
		if (!device->text[ATTR_NAME])
			stored = device_set(device,
					    &(struct attribute){ ATTR_NAME, WHOLE_DEVICE, -1,
								 name_finder_find(&finder, &key) });
	}
	name_finder_close(&finder);
	return stored;
}

/* A library that was only worth a try may well be missing, or left over from other hardware. */
static bool is_expected_absence(const struct session *session)
{
	const struct error_list *problems = &session->self.problems;
	enum accel_error_code code = problems->count ? problems->items[0]->problem.code : 0;

	return session->need == HINT_POSSIBLE &&
	       (code == ACCEL_ERROR_NO_LIBRARY || code == ACCEL_ERROR_NO_DRIVER);
}

static bool list_problems(const struct session *session, struct accel_inventory *inventory)
{
	if (session->need == HINT_NONE || is_expected_absence(session))
		return true;
	if (!slot_list_problems(&session->self, &inventory->problems, NULL))
		return false;
	for (size_t i = 0; i < session->slot_count; i++) {
		const struct slot *slot = session->slots[i];

		if (!slot->problems.count && !slot_is_stuck(slot))
			continue;

		const struct accel_device *device =
			inventory_find_slot(inventory, slot->origin, (int)i);
		struct path label = path_of("%s device %zu", origin_name(slot->origin), i);
		struct error_place place = device ? device_place(device)
						  : (struct error_place){ -1, NULL, label.text };

		if (!slot_list_problems(slot, &inventory->problems, &place))
			return false;
	}
	return true;
}

static bool build(const struct accel_context *context, struct accel_inventory *inventory)
{
	const struct session *session, *end = context->sessions + ORIGIN_COUNT;

	for (session = context->sessions; session < end; session++)
		if (session->source && !coverage_join(context, session, inventory))
			return false;
	if (!name_the_unnamed(inventory) || !inventory_seal(inventory, context->inventory))
		return false;
	for (session = context->sessions; session < end; session++)
		if (session->source && !list_problems(session, inventory))
			return false;
	return true;
}

bool context_update_inventory(struct accel_context *context)
{
	bool changed = !context->inventory, out_of_memory = false;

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
	for (size_t i = 0; i < ORIGIN_COUNT; i++)
		context->sessions[i].changed = false;
	return true;
}
