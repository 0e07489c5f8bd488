/* SPDX-License-Identifier: MIT */
#include "tuning/device_settings_list.h"

#include "model/selection.h"
#include "tuning/tuning.h"

static void device_settings_list_add(struct device_settings_list *list,
				     const struct accel_device *device)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].device == device)
			return;
	list->items[list->count++].device = device;
}

bool device_settings_list_read(struct device_settings_list *list, struct accel_context *context,
			       const struct accel_selection *selection, bool wakes)
{
	*list = (struct device_settings_list){ 0 };
	if (!tuning_list(context))
		return false;
	list->inventory =
		inventory_share(selection ? selection->inventory : context_inventory(context));

	size_t count = selection ? selection->count : list->inventory->device_count;

	list->items = calloc(count + 1, sizeof(*list->items));
	if (!list->items)
		return false;
	for (size_t i = 0; i < count; i++)
		device_settings_list_add(list, selection ? device_whole(selection->devices[i])
							 : list->inventory->devices[i]);
	for (size_t i = 0; wakes && i < list->count; i++)
		if (!tuning_wake(context, list->items[i].device->number[ATTR_PCI_ADDRESS]))
			return false;
	return device_settings_read(context, list->items, list->count, wakes);
}

void device_settings_list_release(struct device_settings_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		device_settings_release(&list->items[i]);
	free(list->items);
	accel_inventory_free(list->inventory);
}

int tuning_record(struct accel_context *context, struct accel_error **error)
{
	struct device_settings_list list;

	if (context_enter(context, error))
		return -1;

	bool stored = device_settings_list_read(&list, context, NULL, false);

	context_leave(context);
	device_settings_list_release(&list);
	return stored ? 0 : error_set_no_memory(error);
}
