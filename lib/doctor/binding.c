/* SPDX-License-Identifier: MIT */
/* Checks of which kernel driver a device is bound to, and of why it has none. */
#include <string.h>

#include "doctor/checks.h"
#include "sources/catalog.h"
#include "util/text.h"

#define ANY_KIND (-1)

static const struct module {
	int vendor, kind;
	const char *name;
	const char *driver; /* its name on the PCI bus */
} modules[] = {
	{ .vendor = VENDOR_NVIDIA, .kind = ANY_KIND, .name = "nvidia", .driver = "nvidia" },
	{ .vendor = VENDOR_AMD, .kind = ANY_KIND, .name = "amdgpu", .driver = "amdgpu" },
	{ .vendor = VENDOR_AMD_CPU,
	  .kind = ACCEL_KIND_NPU,
	  .name = "amdxdna",
	  .driver = "amdxdna" },
	{ .vendor = VENDOR_INTEL,
	  .kind = ACCEL_KIND_NPU,
	  .name = "intel_vpu",
	  .driver = "intel_vpu" },
	{ .vendor = VENDOR_INTEL, .kind = ACCEL_KIND_GPU, .name = "i915", .driver = "i915" },
	{ .vendor = VENDOR_INTEL, .kind = ACCEL_KIND_GPU, .name = "xe", .driver = "xe" },
	{ .vendor = VENDOR_HABANA, .kind = ANY_KIND, .name = "habanalabs", .driver = "habanalabs" },
	{ .vendor = VENDOR_TENSTORRENT,
	  .kind = ANY_KIND,
	  .name = "tenstorrent",
	  .driver = "tenstorrent" },
	{ .vendor = VENDOR_AWS, .kind = ANY_KIND, .name = "neuron", .driver = "neuron-driver" },
};

/* The modules that could drive a device. Each text is their names, with a space before each. */
struct candidates {
	struct strbuf loaded, missing;
};

static bool is_for(const struct module *module, const struct accel_device *device)
{
	return module->vendor == accel_device_get_pci_vendor_id(device) &&
	       (module->kind == ANY_KIND || module->kind == (int)accel_device_get_kind(device));
}

static bool has_pci_driver(struct host *host, const char *driver)
{
	return host_exists(host, path_of("/sys/bus/pci/drivers/%s", driver).text);
}

/* With nomodeset, a module can be loaded and have no driver on the bus. */
static bool is_loaded(struct host *host, const struct module *module)
{
	return has_pci_driver(host, module->driver) ||
	       host_exists(host, path_of("/sys/module/%s", module->name).text);
}

static struct candidates find_candidates(struct host *host, const struct accel_device *device,
					 const char *override)
{
	struct candidates found = { .loaded.text = "", .missing.text = "" };

	for (const struct module *at = modules; at < modules + ARRAY_SIZE(modules); at++) {
		if (!is_for(at, device) || (override && !text_equal(override, at->driver)))
			continue;

		struct strbuf *names = is_loaded(host, at) ? &found.loaded : &found.missing;

		*names = strfmt("%s %s", names->text, at->name);
	}
	return found;
}

static struct strbuf probe_command(const struct accel_device *device)
{
	return strfmt("'echo %s | sudo tee /sys/bus/pci/drivers_probe'",
		      accel_device_get_pci_address(device));
}

/* The override can be any text, so it is kept out of the commands. */
static void explain_override(struct check_context *checks, const struct accel_device *device,
			     const char *override)
{
	const char *for_guest = "";

	if (text_equal(override, "vfio-pci")) {
		if (has_pci_driver(checks->host, override))
			for_guest =
				" For a virtual machine, run only the second; if that fails, check that the IOMMU is on.";
		else
			for_guest = " For a virtual machine, run 'sudo modprobe vfio-pci'.";
	}

	struct strbuf fix = strfmt(
		"To use it on this machine, run 'echo | sudo tee /sys/bus/pci/devices/%s/driver_override' and then %s.%s",
		accel_device_get_pci_address(device), probe_command(device).text, for_guest);

	add_finding(checks, ACCEL_SEVERITY_FAULT, "no_driver", device, fix.text,
		    "No kernel driver is bound to it, and its driver_override allows only '%s'",
		    override);
}

static void explain_loaded(struct check_context *checks, const struct accel_device *device,
			   const char *names)
{
	struct strbuf fix = strfmt(
		"Run %s. If that fails, 'sudo dmesg' says why; the driver may be too old for the device, or lack its firmware.",
		probe_command(device).text);

	add_finding(checks, ACCEL_SEVERITY_FAULT, "no_driver", device, fix.text,
		    "No kernel driver is bound to it, though its driver is loaded:%s", names);
}

static void explain_missing(struct check_context *checks, const struct accel_device *device,
			    const char *names)
{
	bool several = strchr(names, ' ') != strrchr(names, ' ');
	struct strbuf load = strfmt(" and run 'sudo modprobe%s%s'", several ? " -a" : "", names);
	struct strbuf fix = strfmt(
		"Install its kernel driver%s. If that fails, 'sudo dmesg' says why; Secure Boot refuses unsigned modules.",
		*names ? load.text : "");

	add_finding(checks, ACCEL_SEVERITY_FAULT, "no_driver", device, fix.text,
		    "No kernel driver is bound to it");
}

static void explain_unbound(struct check_context *checks, const struct accel_device *device)
{
	const char *override = device->text[ATTR_DRIVER_OVERRIDE];
	struct candidates found = find_candidates(checks->host, device, override);

	if (!accel_device_get_pci_address(device) || *found.missing.text)
		explain_missing(checks, device, found.missing.text);
	else if (*found.loaded.text)
		explain_loaded(checks, device, found.loaded.text);
	else if (override)
		explain_override(checks, device, override);
	else
		explain_missing(checks, device, "");
}

static void note_passthrough(struct check_context *checks, const struct accel_device *device)
{
	const char *driver = accel_device_get_driver(device);
	int group = accel_device_get_iommu_group(device);
	struct strbuf where = strfmt(" (IOMMU group %d)", group);

	add_finding(checks, ACCEL_SEVERITY_NOTE, "passthrough", device, NULL,
		    "It is bound to %s, for a virtual machine%s", driver ? driver : "a stub",
		    group < 0 ? "" : where.text);
}

void check_binding(struct check_context *checks, const struct accel_device *device)
{
	if (device->state == ACCEL_STATE_UNBOUND)
		explain_unbound(checks, device);
	else if (device->state == ACCEL_STATE_PASSTHROUGH)
		note_passthrough(checks, device);
	else if (device->state == ACCEL_STATE_ASLEEP)
		add_finding(checks, ACCEL_SEVERITY_NOTE, "asleep", device, NULL,
			    "It is asleep to save power, and was not woken for the checks");
	else if (text_equal(accel_device_get_driver(device), "nouveau"))
		add_finding(checks, ACCEL_SEVERITY_NOTE, "nouveau", device, NULL,
			    "Its driver is nouveau, with which CUDA does not work");
}
