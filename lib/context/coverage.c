/* SPDX-License-Identifier: MIT */
#include "context/coverage.h"

#include "model/text.h"
#include "sources/bus/sriov.h"

static struct record record_of(const struct session *session, size_t index)
{
	const struct slot *slot = session->slots[index];
	bool hung = (slot_is_stuck(slot) && !*slot->crash) || session_is_hung(session);

	return (struct record){ session->source->origin, (int)index,
				state_combine(slot->state,
					      hung ? ACCEL_STATE_UNRESPONSIVE : ACCEL_STATE_OK),
				slot_description(slot), session->source->only_fills_gaps };
}

/* A device that failed before it could say which one it is. */
static bool is_nameless(const struct session *session, size_t index)
{
	struct record record = record_of(session, index);

	return !description_has_identity(record.description) &&
	       (record.state >= ACCEL_STATE_UNRESPONSIVE || slot_is_stuck(session->slots[index]) ||
		description_number(record.description, ATTR_ACCESSIBLE) == 1);
}

/* An awake device that the source should know and has not named. */
static bool is_unclaimed(const struct accel_context *context, const struct session *session,
			 const struct accel_device *device)
{
	int bus_slot = device->slot[ORIGIN_BUS];

	if (device->slot[session->source->origin] != NO_SLOT)
		return false;

	/* Where there is no sysfs, another library may have found it. */
	if (bus_slot == NO_SLOT)
		return session->source->vendor &&
		       text_equal(session->source->vendor, device->text[ATTR_VENDOR]);
	return (size_t)bus_slot < context->bus_count &&
	       context->bus[bus_slot].state == ACCEL_STATE_OK &&
	       session->source->covers(&context->bus[bus_slot]);
}

struct headcount {
	size_t nameless;
	size_t unclaimed;
	size_t ours; /* the unclaimed, less those that the kernel says we may not use */
};

static struct headcount count_heads(const struct accel_context *context,
				    const struct session *session,
				    const struct accel_inventory *inventory)
{
	struct headcount heads = { 0 };

	for (size_t i = 0; i < session->slot_count; i++)
		heads.nameless += is_nameless(session, i);
	for (size_t i = 0; i < inventory->device_count; i++) {
		if (is_unclaimed(context, session, inventory->devices[i])) {
			heads.unclaimed++;
			heads.ours += inventory->devices[i]->number[ATTR_ACCESSIBLE] != 0;
		}
	}
	return heads;
}

/*
 * If as many devices are unclaimed as slots are nameless, they are the same ones. Which is which is
 * known only if there is one, so otherwise the slot's attributes, its number among them, are left
 * out.
 */
static bool place_nameless(const struct accel_context *context, const struct session *session,
			   struct accel_inventory *inventory, struct headcount heads)
{
	static const struct description nothing;
	size_t next = 0;

	if (heads.unclaimed && heads.nameless != heads.unclaimed && heads.nameless != heads.ours)
		return true;
	for (size_t i = 0; i < session->slot_count; i++) {
		struct record record = record_of(session, i);

		if (!is_nameless(session, i))
			continue;
		if (!heads.unclaimed) {
			if (record.description->count && !inventory_join(inventory, &record))
				return false;
			continue;
		}
		while (!is_unclaimed(context, session, inventory->devices[next]) ||
		       (heads.nameless != heads.unclaimed &&
			!inventory->devices[next]->number[ATTR_ACCESSIBLE]))
			next++;
		if (heads.nameless > 1)
			record.description = &nothing;
		if (!inventory_attach(inventory->devices[next], &record))
			return false;
	}
	return true;
}

static void explain_silence(const struct session *session, struct accel_device *device,
			    struct headcount heads, bool list_is_whole)
{
	bool barred = !device->number[ATTR_ACCESSIBLE];

	if ((list_is_whole && !session->source->decides_access) ||
	    session->source->only_fills_gaps || session_is_absent(session))
		return;
	if (list_is_whole) {
		device->number[ATTR_ACCESSIBLE] = 0;
		device->silent_status = ACCEL_STATUS_DENIED;
	} else if (session_is_hung(session) && (!barred || !heads.ours)) {
		/* The kernel has its own readings of a device whose library is optional. */
		if (!session->source->is_optional)
			device->state = state_combine(device->state, ACCEL_STATE_UNRESPONSIVE);
		device->silent_status = ACCEL_STATUS_TIMEOUT;
	} else {
		device->silent_status =
			barred && heads.ours ? ACCEL_STATUS_DENIED : ACCEL_STATUS_UNAVAILABLE;
	}
	device->silent_origin = session->source->origin;
}

static bool lists_address(const struct session *session, int64_t address)
{
	for (size_t i = 0; i < session->slot_count; i++)
		if (description_number(slot_description(session->slots[i]), ATTR_PCI_ADDRESS) ==
		    address)
			return true;
	return false;
}

/* A library may list a card's virtual functions beside the card, as Level Zero does. */
static bool is_part_of_a_card(const struct accel_context *context, const struct session *session,
			      const struct record *record)
{
	int64_t address = description_number(record->description, ATTR_PCI_ADDRESS);

	if (!session->source->is_library || address < 0 ||
	    lists_address(&context->sessions[ORIGIN_BUS], address))
		return false;

	int64_t card = sriov_physical_function(context->host, address);

	return card != PCI_ADDRESS_NONE && lists_address(session, card);
}

bool coverage_join(const struct accel_context *context, const struct session *session,
		   struct accel_inventory *inventory)
{
	for (size_t i = 0; i < session->slot_count; i++) {
		struct record record = record_of(session, i);

		if (description_has_identity(record.description) &&
		    !is_part_of_a_card(context, session, &record) &&
		    !inventory_join(inventory, &record))
			return false;
	}
	if (!session->source->covers || session->need == HINT_NONE)
		return true;

	struct headcount heads = count_heads(context, session, inventory);

	if (!place_nameless(context, session, inventory, heads))
		return false;

	bool all_placed = !heads.nameless || heads.nameless == heads.unclaimed ||
			  heads.nameless == heads.ours;
	bool list_is_whole = all_placed && !session->failed && !session->blocked &&
			     session->self.task == TASK_NONE;

	for (size_t i = 0; i < inventory->device_count; i++)
		if (is_unclaimed(context, session, inventory->devices[i]))
			explain_silence(session, inventory->devices[i], heads, list_is_whole);
	return true;
}
