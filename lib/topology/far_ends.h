/* SPDX-License-Identifier: MIT */
/* Finding the device that a link leads to, without a search through all devices. */
#pragma once

#include "core/core.h"

/* One of the names by which a link may tell a device. */
struct far_end {
	enum far_end_kind {
		FAR_END_ADDRESS,
		FAR_END_INDEX, /* in a tool's output */
		FAR_END_MINOR,
	} kind;
	int64_t number;
	const struct accel_device *device;
};

struct far_ends {
	struct far_end *items; /* sorted; the caller frees them */
	size_t count;
};

/* False if memory ran out. */
bool far_ends_init(struct far_ends *all, const struct accel_inventory *inventory);

/* Those that have the name, as a part of all. Two vendors' devices may have the same minor. */
struct far_ends far_ends_find(const struct far_ends *all, const char *name);
