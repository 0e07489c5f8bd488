/* SPDX-License-Identifier: MIT */
#include "device.h"

#include <stdio.h>
#include <string.h>

struct device_label device_label(const struct accel_device *device)
{
	const struct accel_device *parent = accel_device_get_parent(device);
	struct device_label label;

	if (parent)
		snprintf(label.text, sizeof(label.text), "%zu.%zu", accel_device_get_index(parent),
			 accel_device_get_index(device));
	else
		snprintf(label.text, sizeof(label.text), "%zu", accel_device_get_index(device));
	return label;
}

const struct accel_device *whole_device(const struct accel_device *device)
{
	return accel_device_get_parent(device) ? accel_device_get_parent(device) : device;
}

int whole_index(const struct accel_device *device)
{
	return (int)accel_device_get_index(whole_device(device));
}

int partition_index(const struct accel_device *device)
{
	return accel_device_get_parent(device) ? (int)accel_device_get_index(device) : -1;
}

bool same_device(const struct accel_device *a, const struct accel_device *b)
{
	return !strcmp(accel_device_get_id(a), accel_device_get_id(b));
}

const struct accel_device *find_device_by_id(const struct accel_inventory *inventory,
					     const char *id)
{
	const struct accel_device *device;

	for (size_t i = 0; (device = accel_inventory_get_device(inventory, i)); i++)
		if (!strcmp(accel_device_get_id(device), id))
			break;
	return device;
}
