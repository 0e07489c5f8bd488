/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "model/pci_address.h"
#include "sources/linux/bus/sriov.h"
#include "util/text.h"

static int read_class(const struct directory *device)
{
	int64_t code = sysfs_number(device, "class", 16, 0xffffff);

	return code < 0 ? -1 : (int)(code >> 8);
}

/* A hexadecimal number of fixed width after a marker, as in "pci:v000010DEd00002704...bc03sc00". */
static int modalias_part(const char *modalias, const char *marker, size_t digits)
{
	const char *at = modalias ? strstr(modalias, marker) : NULL;
	char text[9];
	uint64_t value;

	if (!at)
		return -1;
	text_copy(text, digits + 1, at + strlen(marker));
	return strlen(text) == digits && text_to_u64(text, 16, &value) && value <= 0xffff
		       ? (int)value
		       : -1;
}

/* One bad file must not cost the device, and its ids stand in other places too. */
static void recover_ids(const struct directory *device, struct pci_ids *ids)
{
	char buffer[SYSFS_PAGE_SIZE], driver[DRIVER_NAME_SIZE];
	const char *modalias = sysfs_text(device, "modalias", buffer, sizeof(buffer));
	int base = modalias_part(modalias, "bc", 2), sub = modalias_part(modalias, "sc", 2);

	if (ids->class_id < 0 && base >= 0 && sub >= 0)
		ids->class_id = base << 8 | sub;
	if (ids->vendor < 0)
		ids->vendor = modalias_part(modalias, ":v", 8);
	if (ids->device < 0)
		ids->device = modalias_part(modalias, "d", 8);
	bus_find_driver(device, driver);
	catalog_infer_from_driver(driver, ids);
}

static bool has_sibling(const struct directory *device, int64_t address)
{
	return host_exists(device->host, pci_directory(device->host, address ^ 1).path.text);
}

/* Old cards show their second monitor output as a function of its own. */
static bool is_second_head(const struct directory *device, int64_t address,
			   const struct pci_ids *ids)
{
	return ids->class_id == CLASS_OTHER_DISPLAY && (address & PCI_FUNCTION_MASK) == 1 &&
	       !directory_has(device, "driver") && !directory_has(device, "physfn") &&
	       has_sibling(device, address);
}

static bool pci_recognise(const struct directory *device, const char *name, struct pci_ids *ids)
{
	int64_t address = pci_address_parse(name);

	if (address == PCI_ADDRESS_NONE)
		return false;
	ids->class_id = read_class(device);
	if (!catalog_class_may_match(ids->class_id))
		return false;
	ids->vendor = (int)sysfs_number(device, "vendor", 16, 0xffff);
	ids->device = (int)sysfs_number(device, "device", 16, 0xffff);
	if (ids->class_id < 0 || ids->vendor < 0 || ids->device < 0)
		recover_ids(device, ids);
	return catalog_is_accelerator(ids) && !is_second_head(device, address, ids);
}

static void describe_product(const struct directory *device, int64_t address,
			     const struct pci_ids *ids)
{
	const struct product *product = catalog_product(ids, -1);

	if (product && product->subsystem) {
		int subsystem = (int)sysfs_number(device, "subsystem_device", 16, 0xffff);

		product = subsystem < 0 ? NULL : catalog_product(ids, subsystem);
	}
	if (!product)
		return;
	emit_text(device->sink, ATTR_NAME, product->name);
	emit_text(device->sink, ATTR_ARCHITECTURE, product->architecture);
	emit_number(device->sink, ATTR_INTEGRATED, product->kind == ACCEL_KIND_NPU);

	/* A TPU 7x shows its two cores as two functions, each with half of the chip's memory. */
	int halves =
		text_equal(product->architecture, "7x") && has_sibling(device, address) ? 2 : 1;

	if (product->memory_gib)
		emit_number(device->sink, ATTR_MEMORY_TOTAL, product->memory_gib * GIB / halves);
}

static enum accel_state binding_state(const struct pci_ids *ids, const char *driver)
{
	if (!*driver)
		return ACCEL_STATE_UNBOUND;

	/* A TPU's runtime drives it through VFIO itself. */
	if (strstr(driver, "vfio"))
		return ids->vendor == VENDOR_GOOGLE ? ACCEL_STATE_OK : ACCEL_STATE_PASSTHROUGH;
	if (text_equal(driver, "pci-stub") || text_equal(driver, "pciback"))
		return ACCEL_STATE_PASSTHROUGH;
	return ACCEL_STATE_OK;
}

static void describe_binding(const struct directory *device, const char *driver)
{
	char buffer[SYSFS_PAGE_SIZE];

	if (!host_link_name(device->host, directory_path(device, "iommu_group").text, buffer,
			    sizeof(buffer)))
		emit_number(device->sink, ATTR_IOMMU_GROUP, text_numbered(buffer, ""));
	if (*driver)
		return;

	const char *override = sysfs_text(device, "driver_override", buffer, sizeof(buffer));

	if (!text_equal(override, "(null)"))
		emit_text(device->sink, ATTR_DRIVER_OVERRIDE, override);
}

static enum accel_state pci_describe(const struct directory *device, const char *name,
				     const struct pci_ids *ids, const char *driver)
{
	const struct vendor *vendor = vendor_by_id(ids->vendor);
	int64_t address = pci_address_parse(name);
	struct sink *sink = device->sink;

	emit_number(sink, ATTR_PCI_ADDRESS, address);
	emit_number(sink, ATTR_PCI_VENDOR_ID, ids->vendor);
	emit_number(sink, ATTR_PCI_DEVICE_ID, ids->device);
	emit_number(sink, ATTR_KIND, catalog_kind(ids));
	emit_text(sink, ATTR_VENDOR, vendor ? vendor->name : NULL);

	/* Only AMD's product names depend on it. */
	if (ids->vendor == VENDOR_AMD)
		emit_number(sink, ATTR_PCI_REVISION, sysfs_number(device, "revision", 16, 0xff));
	describe_product(device, address, ids);
	describe_binding(device, driver);
	return binding_state(ids, driver);
}

const struct bus_type pci_bus = {
	.path = PCI_DEVICES,
	.recognise = pci_recognise,
	.choose = sriov_choose,
	.describe = pci_describe,
};
