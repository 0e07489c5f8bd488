/* SPDX-License-Identifier: MIT */
#include "core/match.h"

#include "sources/linux/bus/sriov.h"
#include "util/text.h"

static struct source_record record_of(const struct session *session, size_t index)
{
	const struct source_device *slot = session->devices[index];
	bool hung = (source_device_is_stuck(slot) && !*slot->crash) || session_is_hung(session);

	return (struct source_record){
		session->source->source_id, (int)index,
		state_combine(slot->state, hung ? ACCEL_STATE_UNRESPONSIVE : ACCEL_STATE_OK),
		source_device_attributes(slot), session->source->only_fills_gaps
	};
}

/* A device that failed before it could say which one it is. */
static bool is_unidentified(const struct session *session, size_t index)
{
	struct source_record record = record_of(session, index);

	return !attribute_list_has_identity(record.description) &&
	       (record.state >= ACCEL_STATE_UNRESPONSIVE ||
		source_device_is_stuck(session->devices[index]) ||
		attribute_list_number(record.description, ATTR_ACCESSIBLE) == 1);
}

/* An awake device that the source should know and has not named. */
static bool is_unmatched(const struct accel_context *context, const struct session *session,
			 const struct accel_device *device)
{
	int bus_slot = device->slot[SOURCE_BUS];

	if (device->slot[session->source->source_id] != NO_SLOT)
		return false;

	/* Where there is no sysfs, another library may have found it. */
	if (bus_slot == NO_SLOT)
		return session->source->vendor &&
		       text_equal(session->source->vendor, device->text[ATTR_VENDOR]);
	return (size_t)bus_slot < context->bus_count &&
	       context->bus[bus_slot].state == ACCEL_STATE_OK &&
	       session->source->covers(&context->bus[bus_slot]);
}

struct match_counts {
	size_t unidentified;
	size_t unmatched;
	size_t accessible; /* the unclaimed, less those that the kernel says we may not use */
};

static struct match_counts count_unmatched(const struct accel_context *context,
					   const struct session *session,
					   const struct accel_inventory *inventory)
{
	struct match_counts counts = { 0 };

	for (size_t i = 0; i < session->device_count; i++)
		counts.unidentified += is_unidentified(session, i);
	for (size_t i = 0; i < inventory->device_count; i++) {
		if (is_unmatched(context, session, inventory->devices[i])) {
			counts.unmatched++;
			counts.accessible += inventory->devices[i]->number[ATTR_ACCESSIBLE] != 0;
		}
	}
	return counts;
}

/*
 * If as many devices are unclaimed as slots are nameless, they are the same ones. Which is which is
 * known only if there is one, so otherwise the slot's attributes, its number among them, are left
 * out.
 */
static bool match_unidentified(const struct accel_context *context, const struct session *session,
			       struct accel_inventory *inventory, struct match_counts counts)
{
	static const struct attribute_list nothing;
	size_t next = 0;

	if (counts.unmatched && counts.unidentified != counts.unmatched &&
	    counts.unidentified != counts.accessible)
		return true;
	for (size_t i = 0; i < session->device_count; i++) {
		struct source_record record = record_of(session, i);

		if (!is_unidentified(session, i))
			continue;
		if (!counts.unmatched) {
			if (record.description->count && !inventory_join(inventory, &record))
				return false;
			continue;
		}
		while (!is_unmatched(context, session, inventory->devices[next]) ||
		       (counts.unidentified != counts.unmatched &&
			!inventory->devices[next]->number[ATTR_ACCESSIBLE]))
			next++;
		if (counts.unidentified > 1)
			record.description = &nothing;
		if (!inventory_attach(inventory->devices[next], &record))
			return false;
	}
	return true;
}

static void explain_missing(const struct session *session, struct accel_device *device,
			    struct match_counts counts, bool list_is_complete)
{
	bool denied = !device->number[ATTR_ACCESSIBLE];

	if ((list_is_complete && !session->source->decides_access) ||
	    session->source->only_fills_gaps || session_is_absent(session))
		return;
	if (list_is_complete) {
		device->number[ATTR_ACCESSIBLE] = 0;
		device->missing_status = ACCEL_STATUS_DENIED;
	} else if (session_is_hung(session) && (!denied || !counts.accessible)) {
		/* The kernel has its own readings of a device whose library is optional. */
		if (!session->source->is_optional)
			device->state = state_combine(device->state, ACCEL_STATE_UNRESPONSIVE);
		device->missing_status = ACCEL_STATUS_TIMEOUT;
	} else {
		device->missing_status = denied && counts.accessible ? ACCEL_STATUS_DENIED
								     : ACCEL_STATUS_UNAVAILABLE;
	}
	device->missing_source = session->source->source_id;
}

static bool lists_address(const struct session *session, int64_t address)
{
	for (size_t i = 0; i < session->device_count; i++)
		if (attribute_list_number(source_device_attributes(session->devices[i]),
					  ATTR_PCI_ADDRESS) == address)
			return true;
	return false;
}

/* A library may list a card's virtual functions beside the card, as Level Zero does. */
static bool is_part_of_a_card(const struct accel_context *context, const struct session *session,
			      const struct source_record *record)
{
	int64_t address = attribute_list_number(record->description, ATTR_PCI_ADDRESS);

	if (!session->source->is_library || address < 0 ||
	    lists_address(&context->sessions[SOURCE_BUS], address))
		return false;

	int64_t card = sriov_physical_function(context->host, address);

	return card != PCI_ADDRESS_NONE && lists_address(session, card);
}

bool match_session(const struct accel_context *context, const struct session *session,
		   struct accel_inventory *inventory)
{
	for (size_t i = 0; i < session->device_count; i++) {
		struct source_record record = record_of(session, i);

		if (attribute_list_has_identity(record.description) &&
		    !is_part_of_a_card(context, session, &record) &&
		    !inventory_join(inventory, &record))
			return false;
	}
	if (!session->source->covers || session->need == NEED_NONE)
		return true;

	struct match_counts counts = count_unmatched(context, session, inventory);

	if (!match_unidentified(context, session, inventory, counts))
		return false;

	bool all_matched = !counts.unidentified || counts.unidentified == counts.unmatched ||
			   counts.unidentified == counts.accessible;
	bool list_is_complete = all_matched && !session->failed && !session->blocked &&
				session->scan_task.task == TASK_NONE;

	for (size_t i = 0; i < inventory->device_count; i++)
		if (is_unmatched(context, session, inventory->devices[i]))
			explain_missing(session, inventory->devices[i], counts, list_is_complete);
	return true;
}
