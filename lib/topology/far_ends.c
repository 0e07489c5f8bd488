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

/* How many come before this one. */
static size_t count_before(const struct far_ends *all, struct far_end end)
{
	size_t low = 0, high = all->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare(&all->items[middle], &end) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct far_ends between(const struct far_ends *all, enum far_end_kind kind, int64_t first,
			       int64_t last)
{
	size_t start = count_before(all, (struct far_end){ .kind = kind, .number = first }),
	       end = count_before(all, (struct far_end){ .kind = kind, .number = last + 1 });

	return (struct far_ends){ .items = all->items + start,
				  .count = end > start ? end - start : 0 };
}

struct far_ends far_ends_find(const struct far_ends *all, const char *name)
{
	const char *indexes = text_after(name, "index:");
	int64_t address = pci_address_parse(name), minor = text_numbered(name, "minor:");
	uint64_t first;

	if (address >= 0)
		return between(all, FAR_END_ADDRESS, address, address);
	if (indexes && text_scan_u64(&indexes, 10, &first) && first < MAX_DEVICES)
		return between(all, FAR_END_INDEX, (int64_t)first,
			       *indexes ? text_numbered(indexes, "-") : (int64_t)first);
	return between(all, FAR_END_MINOR, minor, minor);
}
