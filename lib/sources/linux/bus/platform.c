/* SPDX-License-Identifier: MIT */
/*
 * GPUs and NPUs that are part of a system on a chip, known by their driver or their device-tree
 * name.
 */
#include "sources/linux/bus/bus.h"
#include "sources/linux/shared_memory.h"
#include "util/text.h"

static const struct platform_product *find_product(const struct directory *device,
						   const char *driver)
{
	char compatible[512];
	ptrdiff_t length =
		host_read(device->host, directory_path(device, "of_node/compatible").text,
			  compatible, sizeof(compatible));

	/* A list of names, each ended by a NUL. */
	for (ptrdiff_t i = 0; i < length; i++)
		if (!compatible[i])
			compatible[i] = ' ';
	compatible[length < 0 ? 0 : length] = '\0';
	return catalog_platform_product(driver, compatible);
}

static bool platform_recognise(const struct directory *device, const char *name,
			       struct pci_ids *ids)
{
	char driver[DRIVER_NAME_SIZE];

	(void)name;
	*ids = (struct pci_ids){ .class_id = -1, .vendor = -1, .device = -1 };
	bus_find_driver(device, driver);
	return find_product(device, driver);
}

/* Linux's rocket driver has a device for each core, and offers them as one NPU. */
static void platform_choose(const struct directory *bus, struct bus_entry *entries, size_t count)
{
	const char *npu = NULL;

	for (size_t i = 0; i < count; i++) {
		struct directory device = directory_below(bus, entries[i].name);
		char driver[DRIVER_NAME_SIZE];

		bus_find_driver(&device, driver);

		const struct platform_product *product = find_product(&device, driver);

		if (!product || !text_equal(product->driver, "rocket"))
			continue;
		if (!npu) {
			npu = entries[i].name;
			continue;
		}
		entries[i].is_left_out = true;
		emit_format(bus->sink, ATTR_NOTE, "%s: not listed: it is another core of %s",
			    entries[i].name, npu);
	}
}

static enum accel_state platform_describe(const struct directory *device, const char *name,
					  const struct pci_ids *ids, const char *driver)
{
	const struct platform_product *product = find_product(device, driver);

	(void)ids;
	emit_text(device->sink, ATTR_PLATFORM_NAME, name);
	emit_number(device->sink, ATTR_KIND, product ? product->kind : ACCEL_KIND_GPU);
	if (product) {
		emit_text(device->sink, ATTR_VENDOR, product->vendor);
		emit_text(device->sink, ATTR_NAME, product->name);
		emit_text(device->sink, ATTR_ARCHITECTURE, product->architecture);
	}
	shared_memory_describe(device->host, -1, device->sink);
	return *driver ? ACCEL_STATE_OK : ACCEL_STATE_UNBOUND;
}

const struct bus_type platform_bus = {
	.path = PLATFORM_DEVICES,
	.recognise = platform_recognise,
	.choose = platform_choose,
	.describe = platform_describe,
};
