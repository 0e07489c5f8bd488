/* SPDX-License-Identifier: MIT */
#include "export/complete.h"

#include "model/timeouts.h"
#include "topology/graph.h"

static int refuse(const char *what, const struct accel_error *cause, struct accel_error **error)
{
	return error_set(error, cause->problem.code, "cannot export, since %s not known: %s", what,
			 cause->problem.message);
}

int export_check_described(const struct accel_inventory *inventory,
			   const struct accel_selection *selection, struct accel_error **error)
{
	const struct error_list *problems = &inventory->problems;
	const struct accel_error *cause = NULL;

	for (size_t i = 0; selection && !cause && i < selection->count; i++)
		cause = problem_of_device(problems, ACCEL_ERROR_SLOW, selection->devices[i]);

	/* A device that only a library knows may not be listed at all. */
	for (size_t i = 0; !selection && !cause && i < problems->count; i++)
		if (problems->items[i]->problem.code == ACCEL_ERROR_SLOW)
			cause = problems->items[i];
	return cause ? refuse("some devices are", cause, error) : 0;
}

static bool is_chosen(const struct export_state *state, const struct accel_device *whole)
{
	for (size_t i = 0; i < state->chosen->count; i++)
		if (device_whole(state->chosen->devices[i]) == whole)
			return true;
	return false;
}

int export_check_kept(const struct export_state *state, struct accel_error **error)
{
	const struct accel_inventory *inventory = state->chosen->inventory;

	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct accel_device *device = inventory->devices[i];
		const struct accel_error *cause = timeout_of_device(&inventory->problems, device);

		if (cause && device->state == ACCEL_STATE_UNRESPONSIVE && !is_chosen(state, device))
			return refuse("a device file is", cause, error);
	}
	return 0;
}

static bool has_unknown_link(const struct export_state *state, const struct accel_device *from)
{
	for (size_t i = 0; i < state->chosen->count; i++)
		if (accel_topology_get_link(state->topology, from, state->chosen->devices[i])
			    ->count < 0)
			return true;
	return false;
}

int export_check_links(const struct export_state *state, struct accel_error **error)
{
	const struct accel_topology *topology = state->topology;

	for (size_t i = 0; i < state->chosen->count; i++) {
		const struct accel_device *device = state->chosen->devices[i];
		const struct accel_error *cause = timeout_of_device(&topology->problems, device);

		if (!cause)
			cause = timeout_of_device(&topology->inventory->problems, device);
		if (cause && has_unknown_link(state, device))
			return refuse("the links are", cause, error);
	}
	return 0;
}
