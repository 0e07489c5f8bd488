/* SPDX-License-Identifier: MIT */
/* Whether a device has the fabric links that its siblings have. */
#include <inttypes.h>

#include "model/siblings.h"

#define MESH_SIZE 8

/* MIG turns a GPU's links off, and they are not trained until its fabric is. */
static bool should_have_links(const struct accel_device *device)
{
	const char *fabric = device->text[ATTR_FABRIC_STATE];

	return device->number[ATTR_LINKS_UP] >= 0 && !device_is_mig(device) &&
	       !text_equal(fabric, "starting") && !text_equal(fabric, "failed");
}

/* A guest may have been given GPUs with no switch, or one GPU with its links turned off. */
static bool board_should_link(const struct accel_device *device, size_t sibling_count)
{
	bool is_host = text_equal(device->text[ATTR_VIRTUALIZATION], "none");

	if (device->number[ATTR_LINK_COUNT] <= 0 || !device_has_trait(device, TRAIT_MODULE) ||
	    device_has_trait(device, TRAIT_UNEVEN_LINKS))
		return false;
	return sibling_count && (is_host || device->text[ATTR_FABRIC_STATE]);
}

static bool may_have_fewer(const struct accel_device *device, int64_t most, size_t sibling_count)
{
	/* A card has no link unless it is bridged. */
	if (!device->number[ATTR_LINKS_UP])
		return !device_has_trait(device, TRAIT_WIRED_LINKS);

	/* MIG takes down both ends of a card's links. On a board, all peers lose alike. */
	for_each_sibling(sibling, device)
		if (device_is_mig(sibling) && !device_has_trait(device, TRAIT_MODULE))
			return true;

	/* In half of a mesh, some have one link more than the others. */
	return device_has_trait(device, TRAIT_UNEVEN_LINKS) && sibling_count + 1 < MESH_SIZE &&
	       device->number[ATTR_LINKS_UP] + 1 == most &&
	       !text_equal(device->text[ATTR_VIRTUALIZATION], "none");
}

bool siblings_are_needed(const struct accel_device *device)
{
	const struct accel_inventory *inventory = device->inventory;
	int64_t up = device->number[ATTR_LINKS_UP];

	if (device->is_skipped || !should_have_links(device) ||
	    up >= device->number[ATTR_LINK_COUNT] || !device_has_trait(device, TRAIT_DATA_CENTRE) ||
	    (!up && !device_has_trait(device, TRAIT_WIRED_LINKS)))
		return false;
	for (size_t i = 0; i < inventory->device_count; i++)
		if (inventory->devices[i]->is_skipped &&
		    inventory->devices[i]->number[ATTR_PCI_DEVICE_ID] ==
			    device->number[ATTR_PCI_DEVICE_ID])
			return true;
	return false;
}

bool siblings_compare_links(struct accel_device *device)
{
	int64_t up = device->number[ATTR_LINKS_UP], most = up;
	size_t count = 0;

	if (device->state != ACCEL_STATE_OK || device->is_skipped || !should_have_links(device))
		return true;
	for_each_sibling(sibling, device) {
		if (!should_have_links(sibling))
			continue;
		count++;
		if (sibling->number[ATTR_LINKS_UP] > most)
			most = sibling->number[ATTR_LINKS_UP];
	}
	if (up < most && !may_have_fewer(device, most, count))
		return device_add_condition(device, CONDITION_FEWER_LINKS,
					    strfmt("it has %" PRId64
						   " links up, and another %s has %" PRId64,
						   up, device->text[ATTR_MODEL], most)
						    .text);
	if (!most && board_should_link(device, count))
		return device_add_condition(device, CONDITION_LINKS_DOWN,
					    strfmt("none of its %" PRId64 " links is up",
						   device->number[ATTR_LINK_COUNT])
						    .text);
	if (siblings_are_needed(device))
		return device_add_condition(
			device, CONDITION_UNKNOWN,
			strfmt("%" PRId64 " of its %" PRId64
			       " links are up, and the other devices were not read to compare",
			       up, device->number[ATTR_LINK_COUNT])
				.text);
	return true;
}
