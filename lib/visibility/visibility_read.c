/* SPDX-License-Identifier: MIT */
/* Reading visibility: from an inventory, a process's environment and, if needed, CUDA itself. */
#include <string.h>

#include "core/core.h"
#include "host/record.h"
#include "util/text.h"
#include "visibility/visibility.h"

/* Above what execve() accepts. */
#define MAX_ENVIRONMENT_BYTES ((size_t)8 << 20)

static const struct source *cuda_source(void)
{
	return source_find("cuda");
}

void accel_config_set_needs_cuda(struct accel_config *config, bool needed)
{
	config->required[cuda_source()->id] = needed;
}

/* CUDA's worker inherits this process's environment and devices, so it cannot answer for others. */
static bool can_ask_cuda(const struct accel_visibility *visibility,
			 const struct accel_context *context)
{
	const char *const *values = visibility->env.values;
	struct process_env own = process_env_from(NULL);

	if (visibility->asked_cuda || visibility->lacks_device_file ||
	    !context_uses_source(context, cuda_source()) ||
	    host_records_or_replays(context_host(context)))
		return false;

	/* It would hang on such a GPU. */
	for (size_t i = 0; i < visibility->inventory->device_count; i++)
		if (cuda_runtime.owns(visibility->inventory->devices[i]) &&
		    visibility->inventory->devices[i]->state >= ACCEL_STATE_UNRESPONSIVE)
			return false;
	return text_equal(values[VAR_CUDA_DEVICES], own.values[VAR_CUDA_DEVICES]) &&
	       text_equal(values[VAR_CUDA_ORDER], own.values[VAR_CUDA_ORDER]);
}

/* False if memory ran out, which leaves the visibility as it was. */
static bool ask_cuda(struct accel_visibility *visibility, struct accel_context *context)
{

	if (!can_ask_cuda(visibility, context))
		return true;

	struct accel_visibility *fresh = NULL;

	/* An earlier answer may be from before the caller changed its environment. */
	if (context_rescan_with(context, cuda_source()))
		fresh = visibility_new(context_inventory(context), &visibility->env);

	if (!fresh)
		return false;
	cuda_adopt_ordinals(&fresh->views[ACCEL_RUNTIME_CUDA]);
	fresh->asked_cuda = true;

	struct accel_visibility old = *visibility;

	*visibility = *fresh;
	*fresh = old;
	for (size_t i = 0; i < RUNTIME_COUNT; i++)
		visibility->views[i].env = &visibility->env;
	accel_visibility_free(fresh);
	return true;
}

/* An inventory built with CUDA as a source may lack the GPUs that CUDA hides. */
static bool membership_needs_cuda(const struct accel_visibility *visibility)
{
	return view_count(&visibility->views[ACCEL_RUNTIME_CUDA], VERDICT_UNDECIDED) ||
	       (visibility->values[VAR_CUDA_DEVICES] && cuda_has_ordinals(visibility->inventory));
}

static struct accel_visibility *read_for_env(struct accel_context *context,
					     const struct process_env *env,
					     struct accel_error **error)
{
	struct accel_visibility *visibility = visibility_new(context_inventory(context), env);

	if (visibility && (!membership_needs_cuda(visibility) || ask_cuda(visibility, context)))
		return visibility;
	accel_visibility_free(visibility);
	error_set_no_memory(error);
	return NULL;
}

/* Enters the context, and sees that it has an inventory. */
static int enter_listed(struct accel_context *context, bool needs_all, struct accel_error **error)
{
	if (context_enter(context, error))
		return -1;
	if ((context_inventory(context) || context_rescan(context, true)) &&
	    (!needs_all || context_include_all(context)))
		return 0;
	context_leave(context);
	return error_set_no_memory(error);
}

static struct accel_visibility *enter_and_read(struct accel_context *context,
					       const struct process_env *env, bool needs_all,
					       struct accel_error **error)
{
	if (enter_listed(context, needs_all, error))
		return NULL;

	struct accel_visibility *visibility = read_for_env(context, env, error);

	context_leave(context);
	return visibility;
}

struct accel_visibility *accel_visibility_read(struct accel_context *context,
					       const char *const *environment,
					       struct accel_error **error)
{
	struct process_env env = process_env_from(environment);

	return enter_and_read(context, &env, true, error);
}

struct accel_visibility *visibility_read_unordered(struct accel_context *context,
						   struct accel_error **error)
{
	struct process_env env = process_env_from(NULL);

	return enter_and_read(context, &env, false, error);
}

int visibility_open_devices(struct accel_context *context, struct accel_error **error)
{
	struct process_env env = process_env_from(NULL);

	if (enter_listed(context, process_env_lists_devices(&env), error))
		return -1;
	context_leave(context);
	return 0;
}

int accel_visibility_ask_order(struct accel_visibility *visibility, struct accel_context *context,
			       struct accel_error **error)
{
	if (view_knows_order(&visibility->views[ACCEL_RUNTIME_CUDA]) &&
	    !cuda_has_ordinals(visibility->inventory))
		return 0;
	if (context_enter(context, error))
		return -1;

	bool answered = ask_cuda(visibility, context);

	context_leave(context);
	return answered ? 0 : error_set_no_memory(error);
}

/* The result points into the text, whose entries each end in a NUL. */
static struct process_env process_env_from_text(const struct buffer *text)
{
	struct process_env env = { 0 };

	for (size_t at = 0; at < text->size; at += strlen(text->data + at) + 1) {
		struct process_env one =
			process_env_from((const char *[]){ text->data + at, NULL });

		for (size_t i = 0; i < VAR_COUNT; i++)
			if (!env.values[i])
				env.values[i] = one.values[i];
	}
	return env;
}

/* Marks the devices that a process in a container was not given, and says if there are any. */
static bool find_missing_device_files(const struct accel_context *context, int pid,
				      bool *lacks_device_file)
{
	struct path root = context_system(context)->process_path(pid, PROCESS_FILE_ROOT);
	bool found = false;

	for (size_t i = 0; i < context_inventory(context)->device_count; i++) {
		const struct accel_device *whole = context_inventory(context)->devices[i];

		for (size_t j = 0; j <= whole->partition_count; j++) {
			const struct accel_device *device = j ? whole->partitions[j - 1] : whole;
			const char *file = accel_device_get_node(device, 0);

			lacks_device_file[device->row] =
				file && host_exists(context_host(context), file) &&
				!host_exists(context_host(context),
					     path_of("%s%s", root.text, file).text);
			found |= lacks_device_file[device->row];
		}
	}
	return found;
}

static struct accel_visibility *read_for_process(struct accel_context *context, int pid,
						 struct accel_error **error)
{
	struct path path = context_system(context)->process_path(pid, PROCESS_FILE_ENVIRONMENT);
	struct accel_visibility *visibility = NULL;
	struct buffer text = { 0 };
	int failure =
		host_read_long(context_host(context), path.text, MAX_ENVIRONMENT_BYTES, &text);
	struct process_env env = process_env_from_text(&text);
	bool *lacks_device_file =
		calloc(context_inventory(context)->row_count + 1, sizeof(*lacks_device_file));

	if (failure) {
		error_set_errno(error, -failure, path.text,
				"cannot read the environment of process %d", pid);
	} else if (!lacks_device_file) {
		error_set_no_memory(error);
	} else {
		if (host_is_live(context_host(context)) &&
		    find_missing_device_files(context, pid, lacks_device_file))
			env.lacks_device_file = lacks_device_file;
		visibility = read_for_env(context, &env, error);
	}
	free(lacks_device_file);
	buffer_release(&text);
	return visibility;
}

struct accel_visibility *accel_visibility_read_process(struct accel_context *context, int pid,
						       struct accel_error **error)
{
	if (pid <= 0) {
		error_set(error, ACCEL_ERROR_INVALID, "%d is not a process id", pid);
		return NULL;
	}

	/* Environments hold secrets, so none is ever recorded. */
	if (context_kind(context) == ACCEL_MACHINE_SAVED_FILE ||
	    host_records_or_replays(context_host(context))) {
		error_set(error, ACCEL_ERROR_INVALID,
			  "a capture or saved file holds no process's environment");
		return NULL;
	}
	if (enter_listed(context, true, error))
		return NULL;

	struct accel_visibility *visibility = read_for_process(context, pid, error);

	context_leave(context);
	return visibility;
}
