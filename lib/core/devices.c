/* SPDX-License-Identifier: MIT */
#include "core/devices.h"

#include "util/text.h"

struct strbuf device_number(const struct accel_device *device)
{
	return device->parent ? strfmt("%zu.%zu", device->parent->index, device->index)
			      : strfmt("%zu", device->index);
}

bool device_is_mig(const struct accel_device *device)
{
	return text_equal(accel_device_get_partition_mode(device), "MIG");
}

static int compare_rows(const void *left, const void *right)
{
	const struct accel_device *a = *(const struct accel_device *const *)left,
				  *b = *(const struct accel_device *const *)right;

	return (a->row > b->row) - (a->row < b->row);
}

void selection_sort_by_row(struct accel_selection *selection)
{
	qsort(selection->devices, selection->count, sizeof(void *), compare_rows);
}

struct accel_selection *selection_of_all(struct accel_context *context, struct accel_error **error)
{
	struct accel_inventory *inventory = accel_list(context, error);
	struct accel_selection *all =
		inventory ? accel_inventory_select(inventory, NULL, error) : NULL;

	accel_inventory_free(inventory);
	return all;
}
