/* SPDX-License-Identifier: MIT */
/* Which records are the same device, and what each device is called. */
#include <stdio.h>
#include <string.h>

#include "model/inventory.h"
#include "util/text.h"

typedef bool same_fn(const struct accel_device *device, const struct attribute_list *attributes);

static bool same_address(const struct accel_device *device, const struct attribute_list *attributes)
{
	int64_t address = attribute_list_number(attributes, ATTR_PCI_ADDRESS);
	const char *name = attribute_list_text(attributes, ATTR_PLATFORM_NAME);

	if (address >= 0)
		return address == device->number[ATTR_PCI_ADDRESS];
	return name && text_equal(name, device->text[ATTR_PLATFORM_NAME]);
}

static bool same_uuid(const struct accel_device *device, const struct attribute_list *attributes)
{
	const char *uuid = attribute_list_text(attributes, ATTR_UUID);
	bool both_have_address = device->number[ATTR_PCI_ADDRESS] >= 0 &&
				 attribute_list_number(attributes, ATTR_PCI_ADDRESS) >= 0;

	return uuid && !both_have_address && text_equal(uuid, device->text[ATTR_UUID]);
}

/* A system on a chip has one GPU, for which libraries give no address or an invented one. */
static bool same_on_chip_gpu(const struct accel_device *device,
			     const struct attribute_list *attributes)
{
	return device->text[ATTR_PLATFORM_NAME] &&
	       !attribute_list_text(attributes, ATTR_PLATFORM_NAME) &&
	       text_equal(device->text[ATTR_VENDOR],
			  attribute_list_text(attributes, ATTR_VENDOR)) &&
	       attribute_list_has_identity(attributes) &&
	       (attribute_list_number(attributes, ATTR_PCI_ADDRESS) < 0 ||
		attribute_list_number(attributes, ATTR_INTEGRATED) == 1);
}

static const struct accel_device *find_instance(const struct accel_device *device,
						const struct attribute_list *attributes)
{
	const char *uuid = attribute_list_find(attributes, ATTR_UUID, 0)->text;

	for (size_t i = 0; uuid && i < device->partition_count; i++)
		if (text_equal(device->partitions[i]->text[ATTR_UUID], uuid))
			return device->partitions[i];
	return NULL;
}

static bool same_instance(const struct accel_device *device,
			  const struct attribute_list *attributes)
{
	return attribute_list_number(attributes, ATTR_PCI_ADDRESS) < 0 &&
	       find_instance(device, attributes);
}

static struct accel_device *find_same(const struct accel_inventory *inventory,
				      const struct source_record *record)
{
	static same_fn *const tests[] = { same_address, same_uuid, same_instance,
					  same_on_chip_gpu };

	/* A fallback has a record for each partition that it shows. */
	bool may_share =
		record->primary && attribute_list_text(record->description, ATTR_PARTITION_MODE);

	for (size_t test = 0; test < ARRAY_SIZE(tests); test++) {
		for (size_t i = 0; i < inventory->device_count; i++) {
			struct accel_device *device = inventory->devices[i];

			if ((may_share || !device_is_known_to(device, record->source)) &&
			    tests[test](device, record->description))
				return device;
		}
	}
	return NULL;
}

static bool fill_gaps(struct accel_device *device, const struct source_record *record)
{
	const struct attribute_list *attributes = record->description;
	const struct accel_device *instance = find_instance(device, attributes);
	size_t count = device->partition_count,
	       unused = count ? device->partitions[count - 1]->index + 1 : 0;

	/* An instance with no UUID could be any of those that the primary source has listed. */
	bool placeable = instance || attribute_list_find(attributes, ATTR_UUID, 0)->text ||
			 !device_is_known_to(device, record->primary);

	for (size_t i = 0; i < attributes->count; i++) {
		struct attribute attribute = attributes->items[i];
		const struct accel_device *subject =
			attribute.partition == WHOLE_DEVICE ? device : instance;

		if (attribute.partition != WHOLE_DEVICE)
			attribute.partition = (int)(instance ? instance->index : unused);
		if ((subject ? device_has(subject, attribute.key) : !placeable) ||
		    (attribute.key == ATTR_PCI_ADDRESS && device->text[ATTR_PLATFORM_NAME]))
			continue;
		if (!device_set(device, &attribute))
			return false;
	}
	return true;
}

bool inventory_attach(struct accel_device *device, const struct source_record *record)
{
	device->sources[record->source->id] =
		(struct device_source){ .source = record->source, .index = record->index };
	if (!device_is_known_to(device, record->primary))
		device->state = state_combine(device->state, record->state);
	if (record->primary)
		return fill_gaps(device, record);
	for (size_t i = 0; i < record->description->count; i++) {
		const struct attribute *attribute = &record->description->items[i];

		if (attribute->key == ATTR_PCI_ADDRESS && device->text[ATTR_PLATFORM_NAME])
			continue;
		if (attribute->key == ATTR_DRIVER_VERSION &&
		    (record->source->flags & SOURCE_WEAK_DRIVER_VERSION) &&
		    device->text[ATTR_DRIVER_VERSION])
			continue;
		if (!device_set(device, attribute))
			return false;
	}
	return true;
}

bool inventory_join(struct accel_inventory *inventory, const struct source_record *record)
{
	struct accel_device *device = find_same(inventory, record);

	if (device)
		return inventory_attach(device, record);

	struct accel_device **all =
		array_make_room(inventory->devices, inventory->device_count, sizeof(void *));

	if (!all)
		return false;
	inventory->devices = all;
	device = device_new(inventory, NULL);
	if (!device)
		return false;
	device->index = inventory->device_count;
	all[inventory->device_count++] = device;
	return inventory_attach(device, record);
}

static int compare_devices(const void *left, const void *right)
{
	const struct accel_device *a = *(struct accel_device *const *)left;
	const struct accel_device *b = *(struct accel_device *const *)right;

	/* As an unsigned number, no address comes after every address. */
	uint64_t x = (uint64_t)a->number[ATTR_PCI_ADDRESS],
		 y = (uint64_t)b->number[ATTR_PCI_ADDRESS];

	if (x != y)
		return x < y ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

/* A partition's UUID must be unique among everything, a device's only among devices. */
static bool has_unique_uuid(const struct accel_inventory *inventory,
			    const struct accel_device *device)
{
	const char *uuid = device->text[ATTR_UUID];
	size_t holders = 0;

	for (size_t i = 0; uuid && i < inventory->device_count; i++) {
		const struct accel_device *other = inventory->devices[i];

		holders += text_equal(other->text[ATTR_UUID], uuid);
		for (size_t j = 0; device->parent && j < other->partition_count; j++)
			holders += text_equal(other->partitions[j]->text[ATTR_UUID], uuid);
	}
	return holders == 1;
}

static char *make_key(const struct accel_inventory *inventory, const struct accel_device *device)
{
	char key[320];
	const struct device_source *first = device->sources;

	if (device->parent) {
		snprintf(key, sizeof(key), "%s/%zu", device->parent->key, device->index);
		return strdup(key);
	}

	/* The order has put devices that claim the same address next to each other. */
	if (*device->pci_text &&
	    !(device->index &&
	      text_equal(inventory->devices[device->index - 1]->pci_text, device->pci_text)))
		return strdup(device->pci_text);
	if (device->text[ATTR_PLATFORM_NAME])
		return strdup(device->text[ATTR_PLATFORM_NAME]);
	if (has_unique_uuid(inventory, device))
		return strdup(device->text[ATTR_UUID]);
	while (!first->source)
		first++;
	snprintf(key, sizeof(key), "%s:%zu", first->source->name, first->index);
	return strdup(key);
}

/* Another UUID in the same place is another card or instance, which inherits nothing. */
static bool was_replaced(const struct accel_device *before, const struct accel_device *now)
{
	const char *old = before->text[ATTR_UUID], *new = now->text[ATTR_UUID];

	return old && new && !text_equal(old, new);
}

/* Its UUID may be known only once it is opened. */
static bool has_interim_id(const struct accel_device *device)
{
	return device->is_skipped && text_equal(device->id, device->key);
}

/* An id must not depend on whether an optional library is installed. */
static bool is_named_by_uuid(const struct accel_inventory *inventory,
			     const struct accel_device *device)
{
	return !device_has_source_flag(device, SOURCE_OPTIONAL) &&
	       has_unique_uuid(inventory, device);
}

static bool name_device(struct accel_inventory *inventory, struct accel_device *device,
			const struct accel_inventory *earlier)
{
	device->row = inventory->row_count++;
	device->key = make_key(inventory, device);
	if (!device->key)
		return false;

	const struct accel_device *before = earlier ? inventory_find_same(earlier, device) : NULL;

	if (before && !was_replaced(before, device) && !has_interim_id(before))
		device->id = strdup(before->id);
	else if (is_named_by_uuid(inventory, device))
		device->id = strdup(device->text[ATTR_UUID]);
	else
		device->id = strdup(device->key);
	return device->id;
}

bool inventory_finalize(struct accel_inventory *inventory, const struct accel_inventory *earlier)
{
	if (inventory->device_count)
		qsort(inventory->devices, inventory->device_count, sizeof(void *), compare_devices);
	for (size_t i = 0; i < inventory->device_count; i++) {
		struct accel_device *device = inventory->devices[i];

		device->index = i;
		if (device->number[ATTR_PCI_ADDRESS] >= 0)
			pci_address_format(device->number[ATTR_PCI_ADDRESS], device->pci_text);
		if (!name_device(inventory, device, earlier))
			return false;
		for (size_t j = 0; j < device->partition_count; j++)
			if (!name_device(inventory, device->partitions[j], earlier))
				return false;
	}
	return true;
}
