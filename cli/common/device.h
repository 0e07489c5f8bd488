/* SPDX-License-Identifier: MIT */
/* Labels and comparisons for devices and partitions. */
#pragma once

#include "cli.h"

/* "1", or "1.2" for a partition. */
struct device_label {
	char text[48];
};
struct device_label device_label(const struct accel_device *device);

/* A partition's parent, or else the device itself. */
const struct accel_device *whole_device(const struct accel_device *device);

/* The two numbers of the label. The second is -1 for a whole device. */
int whole_index(const struct accel_device *device);
int partition_index(const struct accel_device *device);

/* By id, so the two may be of different inventories. */
bool same_device(const struct accel_device *a, const struct accel_device *b);

/* The whole device with that id, or NULL. */
const struct accel_device *find_device_by_id(const struct accel_inventory *inventory,
					     const char *id);
