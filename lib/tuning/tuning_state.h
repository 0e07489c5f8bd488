/* SPDX-License-Identifier: MIT */
/* What the files that plan, apply and restore share. The caller holds the context's lock. */
#pragma once

#include "tuning/device_settings.h"
#include "tuning/journal_store.h"
#include "tuning/tuning.h"

#define MANUAL_OWNER "set"

/* The controls of some whole devices, and the inventory that keeps those. */
struct device_settings_list {
	struct accel_inventory *inventory;
	struct device_settings *items;
	size_t count;
};

/* Of the selection, or of every device if that is NULL. False if memory ran out. */
bool device_settings_list_read(struct device_settings_list *list, struct accel_context *context,
			       const struct accel_selection *selection, bool wakes);
void device_settings_list_release(struct device_settings_list *list);

struct tuning_step {
	const struct accel_device *device;
	enum accel_setting setting;
	int64_t value, current;
};

struct accel_tuning {
	struct accel_selection *selection; /* the steps' devices */
	struct tuning_step *steps;
	size_t count;
	bool verbose;
	struct accel_error *obstacle;
};

/* In the API's units, with NaN for -1. */
double setting_to_public(enum accel_setting setting, int64_t value);

/* Which changes to undo, beyond those that are abandoned. */
struct restore_filter {
	const struct accel_selection *selection; /* NULL for all devices */
	const char *only_owner;			 /* then no other's are, abandoned or not */
	bool manual, jobs;
};

/* The shelf has been taken. Returns how many devices were restored, or -1. */
int restore_journals(struct journal_store *store, struct accel_context *context,
		     const struct restore_filter *filter, struct accel_error **error);
