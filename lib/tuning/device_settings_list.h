/* SPDX-License-Identifier: MIT */
/* The settings of several devices. The caller holds the context's lock. */
#pragma once

#include "tuning/device_settings.h"

/* The settings of some whole devices, and the inventory that owns the devices. */
struct device_settings_list {
	struct accel_inventory *inventory;
	struct device_settings *items;
	size_t count;
};

/* Of the selection, or of every device if that is NULL. False if memory ran out. */
bool device_settings_list_read(struct device_settings_list *list, struct accel_context *context,
			       const struct accel_selection *selection, bool wakes);
void device_settings_list_release(struct device_settings_list *list);
