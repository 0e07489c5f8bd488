/* SPDX-License-Identifier: MIT */
/* Asking a device about its settings, and changing one. The caller holds the context's lock. */
#pragma once

#include "tuning/changeable.h"
#include "tuning/journal.h"

/* One device's settings: their ranges, their present state and the supported clocks. */
struct device_settings {
	const struct accel_device *device;
	struct earlier_states earlier;
	struct setting_range ranges[SETTING_COUNT];
	struct saved_state saved[SETTING_COUNT];
	struct buffer choices[SETTING_COUNT]; /* of struct clock_choice */
	struct error_list problems;
};

/* The kernel driver's name, as journals store it; NULL if the device cannot be tuned. */
const char *tuning_driver_of(const struct accel_device *device);

/* The device at this address in the latest inventory, or NULL. */
const struct accel_device *tuning_find(const struct accel_context *context, int64_t address);

/* The worker process that would change the device, or 0. */
long tuning_writer_of(const struct accel_context *context, int64_t address);

/* Ends that process if it is this one, so that others can tell when its last write is over. */
void tuning_stop_writer(struct accel_context *context, int64_t address, long writer);

/* Makes sure that there is an inventory. False if memory ran out, as for the next. */
bool tuning_list(struct accel_context *context);

/* Wakes the device and its source, if need be. The latest inventory may then be another. */
bool tuning_wake(struct accel_context *context, int64_t address);

/*
 * Fills in each, of which only the device and its earlier states are set. A device that sleeps is
 * asked only with include_asleep. False if memory ran out. They must be released either way.
 */
bool device_settings_read(struct accel_context *context, struct device_settings *all, size_t count,
			  bool include_asleep);
void device_settings_release(struct device_settings *settings);

/*
 * The distinct clocks, from the highest down, that go with a memory clock; with the highest if that
 * is none of the device's. False if memory ran out.
 */
bool device_settings_list_clocks(const struct device_settings *settings, enum accel_setting setting,
				 int64_t memory_mhz, struct buffer *clocks);

/* Fails, saying why, unless the setting can be changed. */
int device_settings_require(const struct device_settings *settings, enum accel_setting setting,
			    struct accel_error **error);

/* These give the entry's device its value, or its earlier state. Anything but done is an error. */
enum set_result tuning_set(struct accel_context *context, const struct journal_entry *entry,
			   struct accel_error **error);
enum set_result tuning_undo(struct accel_context *context, const struct journal_entry *entry,
			    struct accel_error **error);

/* Stores an error that concerns a device, and returns -1. */
int tuning_fail(struct accel_error **error, const struct accel_device *device,
		enum accel_error_code code, const char *format, ...) PRINTF_LIKE(4);

/* In the API's units, with NaN for -1. */
double setting_to_public(enum accel_setting setting, int64_t value);
