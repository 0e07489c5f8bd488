/* SPDX-License-Identifier: MIT */
#include "export/container.h"

#include "export/vendors.h"
#include "util/text.h"

/* The device's vendor, if a container needs files of its driver; otherwise NULL. */
static const struct export_vendor *vendor_with_driver_files(const struct accel_device *device)
{
	const struct export_vendor *vendor = export_vendor_of(device);

	if (vendor && vendor->needs_driver_files && vendor->needs_driver_files(device))
		return vendor;
	return NULL;
}

void edits_add_own(struct export_state *state, struct edits *edits,
		   const struct accel_device *device)
{
	const char *file;

	for (size_t i = 0; (file = accel_device_get_node(device, i)); i++)
		if (!device_file_is_missing(state->host, file))
			edits_add(state, edits, EDIT_DEVICE_FILE, file, "");
}

void edits_add_shared(struct export_state *state, struct edits *edits,
		      const struct accel_device *device)
{
	const struct export_vendor *vendor = vendor_with_driver_files(device);
	const char *file;

	for (size_t i = 0; (file = accel_device_get_control_node(device, i)); i++)
		edits_add(state, edits, EDIT_DEVICE_FILE, file, "");
	if (vendor)
		vendor->add_driver_files(state, edits, accel_device_get_driver_version(device));
}

bool devices_share_edits(const struct accel_device *a, const struct accel_device *b)
{
	for (size_t i = 0;
	     accel_device_get_control_node(a, i) || accel_device_get_control_node(b, i); i++)
		if (!text_equal(accel_device_get_control_node(a, i),
				accel_device_get_control_node(b, i)))
			return false;
	if (vendor_with_driver_files(a) != vendor_with_driver_files(b))
		return false;
	return !vendor_with_driver_files(a) ||
	       text_equal(accel_device_get_driver_version(a), accel_device_get_driver_version(b));
}
