/* SPDX-License-Identifier: MIT */
#include "model/siblings.h"

bool device_has_trait(const struct accel_device *device, enum device_trait trait)
{
	int64_t traits = device_whole(device)->number[ATTR_TRAITS];

	return traits > 0 && (traits & trait);
}

bool device_is_in_guest(const struct accel_device *device)
{
	const char *mode = accel_device_get_virtualization(device);

	return text_equal(mode, "passthrough") || text_equal(mode, "vgpu");
}

/* A model leaves out the form, so the ids tell an H100's PCIe card from its NVL card. */
static bool are_siblings(const struct accel_device *a, const struct accel_device *b)
{
	int64_t id = a->number[ATTR_PCI_DEVICE_ID], other_id = b->number[ATTR_PCI_DEVICE_ID];

	return a != b && b->state == ACCEL_STATE_OK && !b->is_skipped &&
	       a->number[ATTR_TRAITS] == b->number[ATTR_TRAITS] &&
	       (id == other_id || id < 0 || other_id < 0) &&
	       text_equal(a->text[ATTR_MODEL], b->text[ATTR_MODEL]);
}

const struct accel_device *sibling_next(const struct accel_device *device,
					const struct accel_device *after)
{
	const struct accel_inventory *inventory = device->inventory;

	if (!device_has_trait(device, TRAIT_DATA_CENTRE))
		return NULL;
	for (size_t i = after ? after->index + 1 : 0; i < inventory->device_count; i++)
		if (are_siblings(device, inventory->devices[i]))
			return inventory->devices[i];
	return NULL;
}
