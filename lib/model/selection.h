/* SPDX-License-Identifier: MIT */
/* Some of an inventory's devices and partitions, in an order. */
#pragma once

#include "model/inventory.h"

struct accel_selection {
	struct accel_inventory *inventory;
	size_t count;
	const struct accel_device *devices[];
};

/* Empty, with room for everything. NULL if memory ran out. */
struct accel_selection *selection_new(const struct accel_inventory *inventory);

/* A device that it holds already keeps its place. */
void selection_add(struct accel_selection *selection, const struct accel_device *device);

/* Puts the devices in the order of the inventory. */
void selection_sort_by_row(struct accel_selection *selection);
