/* SPDX-License-Identifier: MIT */
#include "core/scope.h"

#include <string.h>

#include "core/match.h"
#include "core/stuck.h"
#include "host/record.h"
#include "model/siblings.h"
#include "util/text.h"

bool scope_add(const struct accel_context *context, struct scope *scope,
	       const struct accel_selection *selection)
{
	for (size_t i = 0; i < selection->count; i++) {
		const struct accel_device *device = device_whole(selection->devices[i]);

		if (!device_is_known_to(device, context->bus_source))
			return false;
		scope->includes[device->sources[context->bus_source->id].index] = true;
	}
	return true;
}

/* The bus shows no partitions, so "1.2" stands for device 1. */
static void drop_partition(char *entry)
{
	size_t digits = strspn(entry, "0123456789");

	if (digits && text_numbered(entry + digits, ".") >= 0)
		entry[digits] = '\0';
}

/* 0, or why the bus does not tell which devices are meant. */
static enum accel_error_code add_list(const struct accel_context *context, struct scope *scope,
				      const struct accel_inventory *on_bus, const char *list)
{
	struct accel_error *error = NULL;
	char entry[64];

	while (!error && text_next_entry(&list, entry, sizeof(entry))) {
		drop_partition(entry);

		struct accel_selection *named = accel_inventory_select(on_bus, entry, &error);

		if (named)
			scope_add(context, scope, named);
		accel_selection_free(named);
	}

	enum accel_error_code code = error ? accel_error_get_code(error) : 0;

	accel_error_free(error);
	return code;
}

bool scope_resolve(struct accel_context *context)
{
	/* A capture must replay for any of its devices. */
	if (context->inventory || !context->config->devices ||
	    host_records_or_replays(context->host))
		return true;

	struct accel_inventory *on_bus = inventory_new();
	enum accel_error_code code = ACCEL_ERROR_MEMORY;

	if (on_bus && match_source(context, context->bus_source, on_bus) &&
	    inventory_finalize(on_bus, NULL))
		code = add_list(context, &context->scope, on_bus, context->config->devices);
	accel_inventory_free(on_bus);
	context->scope.is_narrow = !code;
	return code != ACCEL_ERROR_MEMORY;
}

static bool is_skipped(const struct accel_context *context, size_t bus_index)
{
	return context->scope.is_narrow && !context->scope.includes[bus_index];
}

bool scope_apply(struct accel_context *context)
{
	bool changed = false;

	for (size_t i = 0; i < context->bus_count; i++) {
		enum bus_use use = context->scope.wakes ? BUS_USE_WAKE : BUS_USE_NORMAL;

		if (stuck_on_device(context, context->bus[i].address))
			use = BUS_USE_STUCK;
		else if (is_skipped(context, i))
			use = BUS_USE_SKIP;
		changed |= context->bus[i].use != (int16_t)use;
		context->bus[i].use = (int16_t)use;
	}
	return changed;
}

bool scope_is_in_doubt(const struct accel_context *context)
{
	const struct accel_inventory *inventory = context->inventory;

	if (!context->scope.is_narrow || context->scope.is_final)
		return false;
	for (size_t i = 0; !context->config->skips_health && i < inventory->device_count; i++)
		if (siblings_are_needed(inventory->devices[i]))
			return true;
	return inventory->device_count != context->bus_count;
}

void scope_mark(const struct accel_context *context, struct accel_inventory *inventory)
{
	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct bus_device *on_bus =
			context_bus_device(context, inventory->devices[i]);

		inventory->devices[i]->is_skipped =
			on_bus && is_skipped(context, (size_t)(on_bus - context->bus));
	}
}
