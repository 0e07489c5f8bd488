/* SPDX-License-Identifier: MIT */
#include "topology/far_ends.h"

#include "util/text.h"

#define KIND_COUNT 3

static int compare(const void *left, const void *right)
{
	const struct far_end *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

static void add(struct far_ends *all, const struct accel_device *device, enum far_end_kind kind,
		int64_t number)
{
	if (number >= 0)
		all->items[all->count++] =
			(struct far_end){ .kind = kind, .number = number, .device = device };
}

bool far_ends_init(struct far_ends *all, const struct accel_inventory *inventory)
{
	all->count = 0;
	all->items = calloc(KIND_COUNT * inventory->device_count + 1, sizeof(*all->items));
	if (!all->items)
		return false;
	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct accel_device *device = inventory->devices[i];
		const struct device_source *in_file = device_find_source(device, SOURCE_TOOL);

		add(all, device, FAR_END_ADDRESS, device->number[ATTR_PCI_ADDRESS]);
		add(all, device, FAR_END_INDEX, in_file ? (int64_t)in_file->index : -1);
		add(all, device, FAR_END_MINOR, device->number[ATTR_ALIAS_MINOR]);
	}
	qsort(all->items, all->count, sizeof(*all->items), compare);
	return true;
}

static struct far_end parse(const char *name)
{
	struct far_end end = { .kind = FAR_END_ADDRESS, .number = pci_address_parse(name) };

	if (end.number < 0)
		end = (struct far_end){ .kind = FAR_END_INDEX,
					.number = text_numbered(name, "index:") };
	if (end.number < 0)
		end = (struct far_end){ .kind = FAR_END_MINOR,
					.number = text_numbered(name, "minor:") };
	return end;
}

struct far_ends far_ends_find(const struct far_ends *all, const char *name)
{
	struct far_end wanted = parse(name);
	struct far_ends found = {
		.items = bsearch(&wanted, all->items, all->count, sizeof(wanted), compare),
	};

	if (!found.items)
		return found;
	while (found.items > all->items && !compare(&found.items[-1], &wanted))
		found.items--;
	while (found.items + found.count < all->items + all->count &&
	       !compare(&found.items[found.count], &wanted))
		found.count++;
	return found;
}
