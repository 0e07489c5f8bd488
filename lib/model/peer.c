/* SPDX-License-Identifier: MIT */
/* What one device can do with another's memory. */
#include "model/peer.h"

#include "model/device.h"

/* The order in which they tend to arrive: by the later of the two devices, then by the earlier. */
static int64_t rank_of(const struct attribute *item)
{
	if (item->key != ATTR_PEER)
		return -1;

	int64_t from = item->details.peer.from, to = item->details.peer.to;

	return from > to ? (from << 31 | to) * 2 : (to << 31 | from) * 2 + 1;
}

void peers_keep_sorted(struct attribute_list *list)
{
	size_t place = list->count - 1;
	struct attribute added = list->items[place];

	for (; place && rank_of(&list->items[place - 1]) > rank_of(&added); place--)
		list->items[place] = list->items[place - 1];
	list->items[place] = added;
}

static const struct peer *find_in(const struct attribute_list *list, int64_t rank)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (rank_of(&list->items[middle]) < rank)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == list->count || rank_of(&list->items[low]) != rank)
		return NULL;
	return &list->items[low].details.peer;
}

/* Both directions of a pair are kept by whichever of the two was described last. */
static struct peer find_peer(const struct accel_device *from, const struct accel_device *to)
{
	const struct peer unknown = { .access = -1, .atomics = -1, .rank = -1 };
	struct attribute pair = { .key = ATTR_PEER,
				  .details.peer = { .from = (int)from->number[ATTR_ALIAS_CUDA],
						    .to = (int)to->number[ATTR_ALIAS_CUDA] } };

	if (from->inventory != to->inventory || pair.details.peer.from < 0 ||
	    pair.details.peer.to < 0)
		return unknown;

	const struct peer *found = find_in(&from->lists, rank_of(&pair));

	if (!found)
		found = find_in(&to->lists, rank_of(&pair));
	return found ? *found : unknown;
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
