/* SPDX-License-Identifier: MIT */
/* Reading the controls of a selection, with which showing, planning and applying all begin. */
#include "model/selection.h"
#include "tuning/tuning_state.h"

static void panel_add(struct panel *panel, const struct accel_device *device)
{
	for (size_t i = 0; i < panel->count; i++)
		if (panel->controls[i].device == device)
			return;
	panel->controls[panel->count++].device = device;
}

bool panel_read(struct panel *panel, struct accel_context *context,
		const struct accel_selection *selection, bool wakes)
{
	*panel = (struct panel){ 0 };
	if (!tuning_list(context))
		return false;
	panel->inventory = inventory_share(selection ? selection->inventory : context->inventory);

	size_t count = selection ? selection->count : panel->inventory->device_count;

	panel->controls = calloc(count + 1, sizeof(*panel->controls));
	if (!panel->controls)
		return false;
	for (size_t i = 0; i < count; i++)
		panel_add(panel, selection ? device_whole(selection->devices[i])
					   : panel->inventory->devices[i]);
	for (size_t i = 0; wakes && i < panel->count; i++)
		if (!tuning_wake(context, panel->controls[i].device->number[ATTR_PCI_ADDRESS]))
			return false;
	return controls_read(context, panel->controls, panel->count, wakes);
}

void panel_release(struct panel *panel)
{
	for (size_t i = 0; i < panel->count; i++)
		controls_release(&panel->controls[i]);
	free(panel->controls);
	accel_inventory_free(panel->inventory);
}

int tuning_record(struct accel_context *context, struct accel_error **error)
{
	struct panel panel;

	if (context_enter(context, error))
		return -1;

	bool stored = panel_read(&panel, context, NULL, false);

	context_leave(context);
	panel_release(&panel);
	return stored ? 0 : error_set_no_memory(error);
}
