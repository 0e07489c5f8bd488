/* SPDX-License-Identifier: MIT */
/* Changing which devices an open context uses. */
#include "core/scope.h"
#include "host/record.h"

void context_include_later(struct accel_context *context, const struct accel_device *device)
{
	if (!device->is_skipped)
		return;
	context->scope.includes[device->sources[context->bus_source->id].index] = true;
	context->sessions[context->bus_source->id].changed = true;
}

bool context_include(struct accel_context *context, const struct accel_device *device)
{
	context_include_later(context, device);
	return !device->is_skipped || context_rescan(context, true);
}

bool context_include_none(struct accel_context *context)
{
	if (context->inventory || context->config->devices ||
	    host_records_or_replays(context->host))
		return false;
	context->scope.is_narrow = true;
	return true;
}

bool context_include_all(struct accel_context *context)
{
	bool was_narrow = context->scope.is_narrow;

	context->scope.is_narrow = false;
	return !was_narrow || context_rescan(context, true);
}

int accel_context_keep_devices(struct accel_context *context,
			       const struct accel_selection *selection, struct accel_error **error)
{
	if (context_enter(context, error))
		return -1;

	struct scope kept = { .wakes = context->scope.wakes, .is_narrow = true, .is_final = true };

	if (!host_records_or_replays(context->host) && scope_add(context, &kept, selection))
		context->scope = kept;
	context->sessions[context->bus_source->id].changed |= scope_apply(context);

	bool updated = context_update_inventory(context);

	context_leave(context);
	return updated ? 0 : error_set_no_memory(error);
}
