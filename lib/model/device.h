/* SPDX-License-Identifier: MIT */
/* A device or partition of an inventory. */
#pragma once

#include <accelctl/inventory.h>

#include "model/event.h"
#include "model/health.h"
#include "model/pci_address.h"
#include "util/text.h"

struct accel_device {
	const struct accel_inventory *inventory;
	struct accel_device *parent;
	struct accel_device **partitions;
	size_t partition_count;
	size_t index;
	size_t row; /* its place among all devices and partitions */

	/*
	 * The key finds the same hardware in another inventory; it is the address where there is
	 * one.
	 */
	char *key;
	char *id;
	char pci_text[PCI_ADDRESS_TEXT_SIZE];
	enum accel_state state;
	bool name_is_generated; /* of its ids */
	bool is_skipped;	/* it is not among the context's devices, and was not opened */

	/* The winning attributes; a text is NULL and a number -1 where nobody knew. */
	char *text[ATTR_DEVICE_FILE];
	int64_t number[ATTR_DEVICE_FILE];
	struct attribute_list lists; /* those that may be given many times */
	struct event_list events;
	struct health health;

	/* By the sources' ids. */
	struct device_source {
		const struct source *source; /* NULL unless it knows the device */
		size_t index;		     /* its own number for the device */
	} sources[MAX_SOURCES];

	/* A library that should report the device and does not, with the status that this gives. */
	const struct source *missing_source;
	enum accel_status missing_status;
};

/* NULL if memory ran out. */
struct accel_device *device_new(const struct accel_inventory *inventory,
				struct accel_device *parent);
void device_free(struct accel_device *device);

/* Overrides any earlier value, and makes the partition if need be. False if memory ran out. */
bool device_set(struct accel_device *device, const struct attribute *attribute);

/* For what only the whole inventory shows. False if memory ran out. */
bool device_add_condition(struct accel_device *device, enum device_condition condition,
			  const char *reason);
bool device_has_condition(const struct accel_device *device, enum device_condition condition);

/* Whether the attribute, which must be the device's own, would override a value. */
bool device_has(const struct accel_device *device, enum attribute_key key);

struct accel_device *device_find_partition(const struct accel_device *device, size_t index);
struct error_device error_device_of(const struct accel_device *device);

/* An error's message, less the label that opens it if its place is this device. */
const char *strip_device_prefix(const struct accel_device *device, const char *message);

static inline const struct accel_device *device_whole(const struct accel_device *device)
{
	return device->parent ? device->parent : device;
}

/* The source may be NULL. */
static inline bool device_is_known_to(const struct accel_device *device,
				      const struct source *source)
{
	return source && device->sources[source->id].source;
}

/* The first source of this kind that knows the device, or NULL. */
const struct device_source *device_find_source(const struct accel_device *device,
					       enum source_kind kind);

/* Whether any source that knows the device has the flag. */
bool device_has_source_flag(const struct accel_device *device, enum source_flag flag);

/* Of two sources' views, the one to report. */
enum accel_state state_combine(enum accel_state a, enum accel_state b);

/* "1", or "1.2" for a partition. */
struct strbuf device_number(const struct accel_device *device);

/* Whether it is a MIG instance, or a GPU in that mode. */
bool device_is_mig(const struct accel_device *device);
