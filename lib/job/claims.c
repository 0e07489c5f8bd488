/* SPDX-License-Identifier: MIT */
#include "job/claims.h"

#include <string.h>

#include "pick/picker.h"
#include "platform/platform.h"

struct slot *claims_find(const struct claims *claims, const struct accel_device *device)
{
	const struct accel_device *same =
		claims->inventory ? inventory_find_same(claims->inventory, device) : NULL;

	return same ? &claims->slots[same->row] : NULL;
}

static void init_slot(struct slot *slots, const struct accel_device *device,
		      const struct claims *earlier)
{
	const struct slot *before = claims_find(earlier, device);
	struct slot *slot = &slots[device->row];

	slot->device = device;
	text_copy(slot->name, sizeof(slot->name), lease_name_of(device).text);
	if (!before)
		return;
	slot->leased_at = before->leased_at;
	slot->busy_until = before->busy_until;
	if (before->is_eligible && device_whole(device)->state == ACCEL_STATE_UNRESPONSIVE)
		slot->unresponsive_since =
			before->unresponsive_since ? before->unresponsive_since : clock_now();
}

bool claims_reset(struct claims *claims, const struct accel_inventory *inventory)
{
	struct slot *slots = calloc(inventory->row_count + 1, sizeof(*slots));

	if (!slots)
		return false;
	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct accel_device *device = inventory->devices[i];

		init_slot(slots, device, claims);
		for (size_t part = 0; part < device->partition_count; part++)
			init_slot(slots, device->partitions[part], claims);
	}
	claims_release(claims);
	*claims = (struct claims){ .inventory = inventory_share(inventory),
				   .slots = slots,
				   .count = inventory->row_count };
	return true;
}

void claims_release(struct claims *claims)
{
	accel_inventory_free(claims->inventory);
	free(claims->slots);
}

typedef bool slot_test(const struct claims *claims, const struct slot *slot);

/* Whether the group could meet the request with the slots that pass, or with all if that is NULL.
 */
static bool group_suffices(const struct claims *claims, size_t group, slot_test *passes)
{
	size_t count = 0, included = 0;

	for_each_slot(slot, claims) {
		if (!slot->is_eligible || slot->group != group || (passes && !passes(claims, slot)))
			continue;
		count++;
		included += slot->is_included;
	}
	return count >= claims->wanted && included == claims->included;
}

/* A group has the number of its first slot. */
static bool starts_group(const struct claims *claims, size_t row)
{
	return claims->slots[row].is_eligible && claims->slots[row].group == row;
}

static size_t find_group(const struct claims *claims, const struct slot *slot,
			 const struct accel_request *request)
{
	const struct slot *first = claims->slots;

	while (!first->is_eligible ||
	       (request->count > 1 && !pick_may_join(request, first->device, slot->device)))
		first++;
	return (size_t)(first - claims->slots);
}

void claims_form_groups(struct claims *claims, const struct accel_request *request)
{
	claims->wanted = request->count;
	for_each_slot(slot, claims)
		claims->included += slot->is_included;
	for_each_slot(slot, claims) {
		slot->is_eligible &= slot->is_included || claims->included < claims->wanted;
		if (slot->is_eligible)
			slot->group = find_group(claims, slot, request);
	}
	for (size_t group = 0; group < claims->count; group++)
		if (starts_group(claims, group) && !group_suffices(claims, group, NULL))
			for_each_slot(slot, claims)
				slot->is_eligible &= slot->group != group;
}

void claims_read_leases(struct claims *claims, const struct leases *leases)
{
	for_each_slot(slot, claims) {
		slot->is_leased = leases_is_taken(leases, slot->device);
		if (slot->is_leased)
			slot->leased_at = clock_now();
	}
}

bool claims_is_left(const struct claims *claims, const struct slot *slot)
{
	const struct accel_device *device = slot->device;

	for (size_t i = 0; i < device->partition_count; i++)
		if (claims->slots[device->partitions[i]->row].is_claimed)
			return false;
	return !slot->is_leased && !slot->is_claimed &&
	       !claims->slots[device_whole(device)->row].is_claimed;
}

/* One line of a ticket, which is another user's text. Names that we do not know are skipped. */
struct need {
	uint64_t count;
	const char *names;
	size_t row; /* where the search goes on, since names come in the order of rows */
};

static bool next_need(const char **text, struct need *need)
{
	while (*text && **text) {
		*need = (struct need){ .names = text_after(*text, "need ") };
		*text += strcspn(*text, "\n");
		*text += **text == '\n';
		if (need->names && text_scan_u64(&need->names, 10, &need->count))
			return true;
	}
	return false;
}

static struct slot *next_slot(const struct claims *claims, struct need *need)
{
	while (*need->names == ' ') {
		const char *name = need->names + 1;
		size_t length = strcspn(name, " \n");

		need->names = name + length;
		for (size_t tries = 0; tries < claims->count; tries++) {
			struct slot *slot = &claims->slots[need->row++ % claims->count];

			if (!strncmp(slot->name, name, length) && !slot->name[length])
				return slot;
		}
	}
	return NULL;
}

/* The one that the fewest other jobs could use, or NULL. */
static struct slot *least_wanted(const struct claims *claims, struct need need)
{
	struct slot *best = NULL;

	for (struct slot *slot; (slot = next_slot(claims, &need));)
		if (claims_is_left(claims, slot) && (!best || slot->demand < best->demand))
			best = slot;
	return best;
}

static void claim(const struct claims *claims, struct need need)
{
	struct slot *slot;

	for (; need.count && (slot = least_wanted(claims, need)); need.count--)
		slot->is_claimed = true;

	/* Leased ones too, so that a device's free partitions are kept for a job that needs all. */
	while (need.count && (slot = next_slot(claims, &need)))
		slot->is_claimed = true;
}

void claims_apply(struct claims *claims, const char *needs)
{
	struct need need;

	for_each_slot(slot, claims) {
		slot->is_claimed = false;
		slot->demand = slot->is_eligible;
	}
	for (const char *text = needs; next_need(&text, &need);)
		for (struct slot *slot; (slot = next_slot(claims, &need));)
			slot->demand++;
	for (const char *text = needs; next_need(&text, &need);)
		claim(claims, need);
}

bool claims_is_available(const struct claims *claims, const struct slot *slot)
{
	return slot->is_eligible && claims_is_left(claims, slot);
}

bool claims_has_enough(const struct claims *claims)
{
	for (size_t group = 0; group < claims->count; group++)
		if (starts_group(claims, group) &&
		    group_suffices(claims, group, claims_is_available))
			return true;
	return false;
}

static bool is_not_busy(const struct claims *claims, const struct slot *slot)
{
	(void)claims;
	return !slot->busy_until || clock_now() >= slot->busy_until;
}

static void write_need(const struct claims *claims, size_t group, bool included,
		       struct buffer *needs)
{
	size_t count = included ? claims->included : claims->wanted - claims->included;

	if (!count)
		return;
	buffer_printf(needs, "need %zu", count);
	for_each_slot(slot, claims)
		if (slot->is_eligible && slot->group == group && slot->is_included == included &&
		    is_not_busy(claims, slot))
			buffer_printf(needs, " %s", slot->name);
	buffer_printf(needs, "\n");
}

void claims_write_needs(const struct claims *claims, struct buffer *needs)
{
	for (size_t group = 0; group < claims->count; group++) {
		if (!starts_group(claims, group) || !group_suffices(claims, group, is_not_busy))
			continue;
		write_need(claims, group, true, needs);
		write_need(claims, group, false, needs);
	}
}
