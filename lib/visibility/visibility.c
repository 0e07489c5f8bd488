/* SPDX-License-Identifier: MIT */
#include "visibility/visibility.h"

#include <string.h>

#include "util/text.h"

static bool copy_env(struct accel_visibility *visibility, const struct process_env *env)
{
	size_t rows = visibility->inventory->row_count;

	for (size_t i = 0; i < VAR_COUNT; i++) {
		if (!env->values[i])
			continue;
		visibility->values[i] = strdup(env->values[i]);
		visibility->printable[i] = strdup(env->values[i]);
		if (!visibility->values[i] || !visibility->printable[i])
			return false;
		text_make_printable(visibility->printable[i]);
		visibility->env.values[i] = visibility->values[i];
	}
	if (!env->lacks_device_file)
		return true;
	visibility->lacks_device_file = calloc(rows + 1, sizeof(bool));
	if (visibility->lacks_device_file)
		memcpy(visibility->lacks_device_file, env->lacks_device_file, rows * sizeof(bool));
	visibility->env.lacks_device_file = visibility->lacks_device_file;
	return visibility->lacks_device_file;
}

struct accel_visibility *visibility_new(const struct accel_inventory *inventory,
					const struct process_env *env)
{
	struct accel_visibility *visibility = calloc(1, sizeof(*visibility));

	if (!visibility)
		return NULL;
	visibility->inventory = inventory_share(inventory);

	bool stored = copy_env(visibility, env);

	for (enum accel_runtime runtime = 0; stored && runtime < RUNTIME_COUNT; runtime++)
		stored = view_compute(&visibility->views[runtime], runtime_get(runtime), inventory,
				      &visibility->env);
	if (stored)
		return visibility;
	accel_visibility_free(visibility);
	return NULL;
}

void accel_visibility_free(struct accel_visibility *visibility)
{
	if (!visibility)
		return;
	for (size_t i = 0; i < RUNTIME_COUNT; i++)
		view_release(&visibility->views[i]);
	for (size_t i = 0; i < VAR_COUNT; i++) {
		free(visibility->values[i]);
		free(visibility->printable[i]);
	}
	free(visibility->lacks_device_file);
	accel_inventory_free(visibility->inventory);
	free(visibility);
}

const struct accel_inventory *
accel_visibility_get_inventory(const struct accel_visibility *visibility)
{
	return visibility->inventory;
}

static int view_sees(const struct runtime_view *view, const struct accel_device *device)
{
	size_t parts = 0, allowed = 0, undecided = 0;

	for (size_t i = 0; i < view->count; i++) {
		const struct accel_sighting *sighting = &view->sightings[i];

		if (sighting->device != device && sighting->device->parent != device &&
		    sighting->device != device->parent)
			continue;

		/* A mask such as "0.1" leaves only that tile. */
		bool is_one_tile = __builtin_popcount(sighting->tiles) == 1 && sighting->unit >= 0;

		parts++;
		allowed += sighting->allowed && !is_one_tile;
		undecided += !sighting->allowed && sighting->verdict == VERDICT_UNDECIDED;
	}

	/* A GPU in MIG mode is never used whole, so one instance will do. */
	size_t needed = view->runtime == &cuda_runtime ? 1 : parts;

	if (allowed >= needed)
		return 1;
	return allowed + undecided >= needed ? -1 : 0;
}

int accel_visibility_sees(const struct accel_visibility *visibility,
			  const struct accel_device *device)
{
	const struct accel_device *own = inventory_find_same(visibility->inventory, device);

	for (enum accel_runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
		if (runtime != ACCEL_RUNTIME_ROCR &&
		    runtime_get(runtime)->owns(device_whole(own ? own : device)))
			return own ? view_sees(&visibility->views[runtime], own) : -1;
	return 1;
}

const char *accel_visibility_get_value(const struct accel_visibility *visibility, const char *name)
{
	for (enum variable variable = VAR_NONE + 1; variable < VAR_COUNT; variable++)
		if (text_equal(variable_name(variable), name))
			return visibility->printable[variable];
	return NULL;
}

static const struct runtime_view *view_of(const struct accel_visibility *visibility,
					  enum accel_runtime runtime)
{
	static const struct runtime_view empty;

	return runtime_get(runtime) ? &visibility->views[runtime] : &empty;
}

static const struct accel_sighting *sighting_at(const struct runtime_view *view,
						enum verdict verdict, size_t index)
{
	for (size_t i = 0; i < view->count; i++)
		if (view->sightings[i].verdict == verdict && !index--)
			return &view->sightings[i];
	return NULL;
}

const struct accel_sighting *accel_visibility_get_visible(const struct accel_visibility *visibility,
							  enum accel_runtime runtime, size_t index)
{
	return sighting_at(view_of(visibility, runtime), VERDICT_VISIBLE, index);
}

const struct accel_sighting *accel_visibility_get_hidden(const struct accel_visibility *visibility,
							 enum accel_runtime runtime, size_t index)
{
	return sighting_at(view_of(visibility, runtime), VERDICT_HIDDEN, index);
}

const struct accel_sighting *
accel_visibility_get_undecided(const struct accel_visibility *visibility,
			       enum accel_runtime runtime, size_t index)
{
	return sighting_at(view_of(visibility, runtime), VERDICT_UNDECIDED, index);
}

bool accel_visibility_is_order_known(const struct accel_visibility *visibility,
				     enum accel_runtime runtime)
{
	return view_knows_order(view_of(visibility, runtime));
}

const char *accel_visibility_get_note(const struct accel_visibility *visibility,
				      enum accel_runtime runtime)
{
	const char *note = view_of(visibility, runtime)->note;

	return *note ? note : NULL;
}

const struct accel_device *accel_sighting_get_device(const struct accel_sighting *sighting)
{
	return sighting->device;
}

int accel_sighting_get_ordinal(const struct accel_sighting *sighting)
{
	return sighting->ordinal;
}

int accel_sighting_get_unit(const struct accel_sighting *sighting)
{
	return sighting->unit;
}

const char *accel_sighting_get_reason(const struct accel_sighting *sighting)
{
	return sighting->verdict == VERDICT_VISIBLE ? NULL : sighting->reason;
}
