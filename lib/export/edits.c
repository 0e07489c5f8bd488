/* SPDX-License-Identifier: MIT */
#include "export/edits.h"

#include "util/text.h"

void edits_add(struct draft *draft, struct edits *edits, enum edit_type type, const char *text,
	       const char *target)
{
	struct edit edit = { .type = type };

	text_copy(edit.text, sizeof(edit.text), text);
	text_copy(edit.target, sizeof(edit.target), target);
	for (size_t i = 0; i < edits->count; i++)
		if (edits->items[i].type == type && text_equal(edits->items[i].text, edit.text) &&
		    text_equal(edits->items[i].target, edit.target))
			return;

	struct edit *items = array_make_room(edits->items, edits->count, sizeof(*items));

	draft->out_of_memory |= !items;
	if (!items)
		return;
	edits->items = items;
	items[edits->count++] = edit;
}

void edits_add_own(struct draft *draft, struct edits *edits, const struct accel_device *device)
{
	const char *node;

	for (size_t i = 0; (node = accel_device_get_node(device, i)); i++)
		if (!node_is_missing(draft->host, node))
			edits_add(draft, edits, EDIT_NODE, node, "");
}

static bool has_nvidias_driver(const struct accel_device *device)
{
	return text_equal(accel_device_get_vendor(device), "nvidia") &&
	       !text_equal(accel_device_get_driver(device), "nouveau");
}

void edits_add_shared(struct draft *draft, struct edits *edits, const struct accel_device *device)
{
	const char *node;

	for (size_t i = 0; (node = accel_device_get_control_node(device, i)); i++)
		edits_add(draft, edits, EDIT_NODE, node, "");
	if (has_nvidias_driver(device))
		edits_add_nvidia_driver(draft, edits, accel_device_get_driver_version(device));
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
