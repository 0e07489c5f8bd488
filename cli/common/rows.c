/* SPDX-License-Identifier: MIT */
#include "rows.h"

#include <stdlib.h>

#include "device.h"
#include "message.h"

static bool is_selected(const struct accel_selection *selection, const struct accel_device *device)
{
	for (size_t i = 0; i < accel_selection_get_device_count(selection); i++)
		if (same_device(accel_selection_get_device(selection, i), device))
			return true;
	return false;
}

static bool has_row(const struct rows *rows, const struct accel_device *device)
{
	for (size_t i = 0; i < rows->count; i++)
		if (rows->devices[i] == device)
			return true;
	return false;
}

static void add_with_partitions(struct rows *rows, const struct accel_device *device)
{
	size_t partitions = accel_device_get_partition_count(device);
	bool whole = !rows->selection || is_selected(rows->selection, device);

	rows->devices = check_alloc(
		realloc(rows->devices, (rows->count + 1 + partitions) * sizeof(void *)));
	rows->devices[rows->count++] = device;
	for (size_t i = 0; i < partitions; i++)
		if (whole || is_selected(rows->selection, accel_device_get_partition(device, i)))
			rows->devices[rows->count++] = accel_device_get_partition(device, i);
}

struct rows rows_collect(const struct accel_inventory *inventory,
			 const struct accel_selection *selection)
{
	struct rows rows = { .selection = selection };

	for (size_t i = 0; !selection && i < accel_inventory_get_device_count(inventory); i++)
		add_with_partitions(&rows, accel_inventory_get_device(inventory, i));
	for (size_t i = 0; selection && i < accel_selection_get_device_count(selection); i++) {
		const struct accel_device *device = accel_selection_get_device(selection, i);

		/* The selection may be of an earlier inventory. */
		device = find_device_by_id(inventory, accel_device_get_id(whole_device(device)));
		if (device && !has_row(&rows, device))
			add_with_partitions(&rows, device);
	}
	return rows;
}

bool rows_is_chosen(const struct rows *rows, size_t index)
{
	if (rows->selection)
		return is_selected(rows->selection, rows->devices[index]);
	return !accel_device_get_parent(rows->devices[index]);
}

void rows_free(struct rows *rows)
{
	free(rows->devices);
}
