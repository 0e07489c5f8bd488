/* SPDX-License-Identifier: MIT */
/* One table of what a device is. The JSON, the CSV and the tables all follow from it. */
#pragma once

#include <jansson.h>

#include "cli.h"

struct property {
	const char *name;
	const char *heading;

	/* One of these gives the value. */
	const char *(*text)(const struct accel_device *device);
	int (*number)(const struct accel_device *device);
	int (*flag)(const struct accel_device *device);
	int64_t (*bytes)(const struct accel_device *device);
	json_t *(*json)(const struct accel_device *device);

	/* Only --fields adds it to CSV, whose default columns never change. */
	bool not_in_csv;
};

/* NULL past the last, or if there is none of that name. */
const struct property *property_at(size_t index);
const struct property *property_find(const char *name);

/* A new reference; JSON's null where the value is unknown. */
json_t *property_value(const struct property *property, const struct accel_device *device);
