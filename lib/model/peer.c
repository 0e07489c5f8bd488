/* SPDX-License-Identifier: MIT */
#include "model/peer.h"

#include "model/device.h"

int64_t peer_pack(struct peer peer)
{
	return (int64_t)peer.from << 32 | (int64_t)peer.to << 20 | (peer.rank + 1) << 4 |
	       (peer.atomics + 1) << 2 | (peer.access + 1);
}

static struct peer unpack(int64_t packed)
{
	return (struct peer){ (int)(packed >> 32), (int)(packed >> 20 & 0xfff),
			      (int)(packed & 3) - 1, (int)(packed >> 2 & 3) - 1,
			      (int)(packed >> 4 & 0xffff) - 1 };
}

/* Both directions of a pair are kept by whichever of the two was described last. */
static struct peer find_peer(const struct accel_device *from, const struct accel_device *to)
{
	const struct accel_device *owners[] = { from, to };

	for (size_t k = 0; k < ARRAY_SIZE(owners) && from->inventory == to->inventory; k++) {
		for (size_t i = 0; i < owners[k]->lists.count; i++) {
			struct peer peer = unpack(owners[k]->lists.items[i].number);

			if (owners[k]->lists.items[i].key == ATTR_PEER &&
			    peer.from == from->number[ATTR_ALIAS_CUDA] &&
			    peer.to == to->number[ATTR_ALIAS_CUDA])
				return peer;
		}
	}
	return (struct peer){ -1, -1, -1, -1, -1 };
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
