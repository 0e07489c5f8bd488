/* SPDX-License-Identifier: MIT */
/* The variables that restrict a process to a selection of devices. */
#include "core/core.h"
#include "visibility/env_builder.h"
#include "visibility/runtime.h"

static int choose(struct env_builder *builder, const struct accel_device *device)
{
	for (size_t i = 0; i < builder->view.count; i++) {
		const struct accel_sighting *sighting = &builder->view.sightings[i];

		if (sighting->device != device && sighting->device->parent != device &&
		    sighting->device != device->parent)
			continue;
		if (sighting->device == device->parent)
			return env_builder_reject(builder, device,
						  "it has no name for a partition");
		if (i >= builder->view.candidates)
			return env_builder_reject(builder, device, sighting->reason);
		if (!env_builder_has(builder, i))
			builder->chosen[builder->count++] = i;
	}
	return 0;
}

static int set_runtime_env(struct env_builder *builder, const struct runtime *runtime,
			   const struct accel_selection *selection)
{
	/* Devices are numbered as under these values, which set_env() then sets. */
	struct process_env env = { .values = {
					   [VAR_CUDA_ORDER] = "PCI_BUS_ID",
					   [VAR_ZE_PCI_ORDER] = "1",
					   [VAR_ZE_HIERARCHY] = "FLAT",
					   [VAR_NEURON_GROUPING] =
						   process_env_from(NULL)
							   .values[VAR_NEURON_GROUPING],
				   } };
	int result = 0;

	if (view_gather(&builder->view, runtime, selection->inventory, &env))
		builder->chosen = calloc(builder->view.count + 1, sizeof(*builder->chosen));
	if (!builder->chosen) {
		view_release(&builder->view);
		return error_set_no_memory(builder->error);
	}
	for (size_t i = 0; !result && i < selection->count; i++)
		result = choose(builder, selection->devices[i]);
	if (!result && builder->view.candidates)
		result = runtime->set_env(builder);
	free(builder->chosen);
	view_release(&builder->view);
	return result;
}

static struct accel_environment *make_environment(const struct accel_selection *selection,
						  struct accel_error **error)
{
	struct accel_environment *environment = calloc(1, sizeof(*environment));
	int result = 0;

	if (!environment) {
		error_set_no_memory(error);
		return NULL;
	}
	for (enum accel_runtime runtime = 0; !result && runtime < RUNTIME_COUNT; runtime++) {
		struct env_builder builder = { .environment = environment, .error = error };

		if (runtime_get(runtime)->set_env)
			result = set_runtime_env(&builder, runtime_get(runtime), selection);
	}
	for (size_t i = 0; !result && i < VAR_COUNT; i++)
		if (environment->settings[i].value.failed)
			result = error_set_no_memory(error);
	if (!result)
		return environment;
	accel_environment_free(environment);
	return NULL;
}

struct accel_environment *accel_environment_for(struct accel_context *context,
						const struct accel_selection *selection,
						struct accel_error **error)
{
	if (selection)
		return make_environment(selection, error);

	struct accel_selection *all = selection_of_all(context, error);
	struct accel_environment *environment = all ? make_environment(all, error) : NULL;

	accel_selection_free(all);
	return environment;
}

void accel_environment_free(struct accel_environment *environment)
{
	for (size_t i = 0; environment && i < VAR_COUNT; i++)
		buffer_release(&environment->settings[i].value);
	free(environment);
}

static enum variable variable_at(const struct accel_environment *environment, size_t index)
{
	for (enum variable variable = VAR_NONE; variable < VAR_COUNT; variable++)
		if (environment->settings[variable].action != SETTING_KEEP && !index--)
			return variable;
	return VAR_NONE;
}

const char *accel_environment_get_name(const struct accel_environment *environment, size_t index)
{
	return variable_name(variable_at(environment, index));
}

const char *accel_environment_get_value(const struct accel_environment *environment, size_t index)
{
	const struct setting *setting = &environment->settings[variable_at(environment, index)];

	if (setting->action != SETTING_SET)
		return NULL;
	return setting->value.data ? setting->value.data : "";
}
