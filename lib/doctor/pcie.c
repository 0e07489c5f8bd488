/* SPDX-License-Identifier: MIT */
/* Checks of a device's PCIe link. */
#include <string.h>

#include "doctor/checks.h"
#include "sources/linux/pci_route.h"
#include "sources/linux/sysfs.h"
#include "util/text.h"

/* Above this, a link should have left its power-saving speed. */
#define BUSY_PERCENT 50
#define MAX_LANES 32

#define RESEAT                                                                                     \
	"Reseat the card and its riser, and check that the slot has that many lanes and shares none."

static bool name_has_any(const struct accel_device *device, const char *const *words)
{
	for (; *words; words++)
		if (strstr(accel_device_get_name(device), *words))
			return true;
	return false;
}

/* Such a chip is wired with fewer lanes than it could take, whatever the port above it claims. */
static bool is_soldered(const struct accel_device *device)
{
	static const char *const laptop_words[] = { "Laptop", "Mobile", "Max-Q Design",
						    "GeForce MX", NULL };

	return name_has_any(device, laptop_words);
}

/* These are often put in a x4 or x1 slot, or an external box, on purpose. */
static bool is_desktop_card(const struct accel_device *device)
{
	static const char *const brands[] = { "GeForce", "TITAN", "Radeon RX", "Arc", NULL };

	return name_has_any(device, brands);
}

/* IBM's AC922 joins these to the CPU by NVLink, and gives each two lanes for control. */
static bool is_power9_v100(const struct accel_device *device, int lanes)
{
	const char *address = device->pci_text;

	return lanes == 2 && strstr(accel_device_get_name(device), "V100-SXM2") &&
	       (text_after(address, "0004:0") || text_after(address, "0035:0"));
}

static bool is_in_guest(const struct accel_device *device)
{
	const char *mode = accel_device_get_virtualization(device);

	return text_equal(mode, "passthrough") || text_equal(mode, "vgpu");
}

static bool is_emulated_port(const struct directory *port)
{
	/* QEMU, VMware, Microsoft, Google, and Amazon, whose own ports look the same. */
	static const int vendors[] = { 0x1b36, 0x15ad, 0x1414, 0x1ae0, 0x1d0f };
	int64_t vendor = sysfs_number(port, "vendor", 16, 0xffff);

	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		if (vendors[i] == vendor)
			return true;
	return false;
}

/* The lanes that the port above the device offers, or -1. An emulated port's figure is made up. */
static int read_slot_lanes(struct host *host, const struct accel_device *device, int lanes)
{
	struct pci_route route;

	if (device->slot[SOURCE_BUS] == NO_SLOT || is_in_guest(device))
		return -1;
	pci_route_read(host, path_of("/sys/bus/pci/devices/%s", device->pci_text).text, &route);

	/* The first hop is the host bridge, and the last the device. */
	if (route.count < 3)
		return -1;

	struct directory port = { .host = host,
				  .path = path_of("/sys/bus/pci/devices/%s",
						  route.hops[route.count - 2]) };
	int64_t port_lanes = sysfs_number(&port, "max_link_width", 10, MAX_LANES);

	if (port_lanes < lanes || is_emulated_port(&port))
		return -1;
	return (int)port_lanes;
}

static void check_width(struct check_context *checks, const struct accel_device *device, int lanes,
			int card_lanes)
{
	if (is_soldered(device) || is_power9_v100(device, lanes)) {
		add_finding(checks, ACCEL_SEVERITY_NOTE, "narrow_slot", device, NULL,
			    "Its PCIe link is x%d of x%d, which is normal for this kind of machine",
			    lanes, card_lanes);
		return;
	}

	int slot_lanes = read_slot_lanes(checks->host, device, lanes);

	if (slot_lanes == lanes)
		add_finding(checks, ACCEL_SEVERITY_NOTE, "narrow_slot", device, NULL,
			    "Its PCIe slot offers only x%d; the card could use x%d", lanes,
			    card_lanes);
	else if (slot_lanes > lanes)
		add_finding(checks, ACCEL_SEVERITY_FAULT, "link_narrowed", device, RESEAT,
			    "Its PCIe link is narrowed to x%d of x%d", lanes,
			    slot_lanes < card_lanes ? slot_lanes : card_lanes);
	else if (4 * lanes <= card_lanes && !is_desktop_card(device))
		add_finding(checks, ACCEL_SEVERITY_FAULT, "link_narrowed", device, RESEAT,
			    "Its PCIe link is narrowed to x%d of x%d", lanes, card_lanes);
	else
		add_finding(
			checks, ACCEL_SEVERITY_NOTE, "link_narrowed", device, NULL,
			"Its PCIe link is x%d of x%d. The slot's width is unknown, and may be x%d",
			lanes, card_lanes, lanes);
}

void check_link(struct check_context *checks, const struct accel_device *device)
{
	const struct accel_sample *sample = checks->sample;
	double width = accel_sample_get_value(sample, device, ACCEL_FIELD_PCIE_WIDTH);
	double widest = accel_sample_get_value(sample, device, ACCEL_FIELD_PCIE_MAX_WIDTH);
	double generation = accel_sample_get_value(sample, device, ACCEL_FIELD_PCIE_GENERATION);
	double highest = accel_sample_get_value(sample, device, ACCEL_FIELD_PCIE_MAX_GENERATION);

	if (accel_device_get_integrated(device) == 1)
		return;
	if (width > 0 && width < widest)
		check_width(checks, device, (int)width, (int)widest);
	if (generation < highest &&
	    accel_sample_get_value(sample, device, ACCEL_FIELD_UTILIZATION) > BUSY_PERCENT)
		add_finding(checks, ACCEL_SEVERITY_NOTE, "link_slow", device,
			    "If the slot can do more, check its speed in the firmware's settings.",
			    "Under load, its PCIe link runs at generation %d of %d",
			    (int)generation, (int)highest);
}
