/* SPDX-License-Identifier: MIT */
#include "export/edits.h"

#include "util/text.h"

void edits_add(struct export_state *state, struct edits *edits, enum edit_type type,
	       const char *text, const char *target)
{
	struct edit edit = { .type = type };

	text_copy(edit.text, sizeof(edit.text), text);
	text_copy(edit.target, sizeof(edit.target), target);
	for (size_t i = 0; i < edits->count; i++)
		if (edits->items[i].type == type && text_equal(edits->items[i].text, edit.text) &&
		    text_equal(edits->items[i].target, edit.target))
			return;

	struct edit *items = array_make_room(edits->items, edits->count, sizeof(*items));

	state->out_of_memory |= !items;
	if (!items)
		return;
	edits->items = items;
	items[edits->count++] = edit;
}

void edits_add_own(struct export_state *state, struct edits *edits,
		   const struct accel_device *device)
{
	const char *file;

	for (size_t i = 0; (file = accel_device_get_node(device, i)); i++)
		if (!device_file_is_missing(state->host, file))
			edits_add(state, edits, EDIT_DEVICE_FILE, file, "");
}

static bool has_nvidias_driver(const struct accel_device *device)
{
	return text_equal(accel_device_get_vendor(device), "nvidia") &&
	       !text_equal(accel_device_get_driver(device), "nouveau");
}

void edits_add_shared(struct export_state *state, struct edits *edits,
		      const struct accel_device *device)
{
	const char *file;

	for (size_t i = 0; (file = accel_device_get_control_node(device, i)); i++)
		edits_add(state, edits, EDIT_DEVICE_FILE, file, "");
	if (has_nvidias_driver(device))
		edits_add_nvidia_driver(state, edits, accel_device_get_driver_version(device));
}

bool devices_share_edits(const struct accel_device *a, const struct accel_device *b)
{
	for (size_t i = 0;
	     accel_device_get_control_node(a, i) || accel_device_get_control_node(b, i); i++)
		if (!text_equal(accel_device_get_control_node(a, i),
				accel_device_get_control_node(b, i)))
			return false;
	if (has_nvidias_driver(a) != has_nvidias_driver(b))
		return false;
	return !has_nvidias_driver(a) ||
	       text_equal(accel_device_get_driver_version(a), accel_device_get_driver_version(b));
}

void edits_release(struct edits *edits)
{
	free(edits->items);
	*edits = (struct edits){ 0 };
}
