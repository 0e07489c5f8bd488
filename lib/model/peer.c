/* SPDX-License-Identifier: MIT */
/* What one device can do with another's memory. */
#include "model/device.h"

/* Both directions of a pair are kept by whichever of the two was described last. */
static struct peer find_peer(const struct accel_device *from, const struct accel_device *to)
{
	const struct accel_device *owners[] = { from, to };

	for (size_t k = 0; k < ARRAY_SIZE(owners) && from->inventory == to->inventory; k++) {
		for (size_t i = 0; i < owners[k]->lists.count; i++) {
			const struct attribute *item = &owners[k]->lists.items[i];

			if (item->key == ATTR_PEER &&
			    item->details.peer.from == from->number[ATTR_ALIAS_CUDA] &&
			    item->details.peer.to == to->number[ATTR_ALIAS_CUDA])
				return item->details.peer;
		}
	}
	return (struct peer){ .access = -1, .atomics = -1, .rank = -1 };
}

int accel_device_get_peer_access(const struct accel_device *from, const struct accel_device *to)
{
	return from == to ? 1 : find_peer(from, to).access;
}

int accel_device_get_peer_atomics(const struct accel_device *from, const struct accel_device *to)
{
	return from == to ? 1 : find_peer(from, to).atomics;
}

int accel_device_get_peer_rank(const struct accel_device *from, const struct accel_device *to)
{
	return find_peer(from, to).rank;
}
