/* SPDX-License-Identifier: MIT */
#include "core/context.h"

#include "core/machine.h"
#include "host/record.h"
#include "platform/platform.h"

/* Libraries and tools speak of the machine that they run on, so for another they must be named. */
static bool uses_source(const struct accel_context *context, const struct source *source)
{
	if (!source)
		return false;
	if (context->kind == ACCEL_MACHINE_SAVED_FILE)
		return source->source_id == SOURCE_TOOLS;
	if (context->config->verifies && source->source_id == SOURCE_TOOLS)
		return false;
	if (context->config->verifies && source->source_id == SOURCE_BUS)
		return true;

	bool is_kernel = source->source_id == SOURCE_BUS || source->source_id == SOURCE_DRIVERS;

	return context->config->named[source->source_id] ||
	       (context->config->automatic && (is_kernel || host_is_live(context->host)));
}

static void free_context(struct accel_context *context)
{
	accel_inventory_free(context->inventory);
	process_cache_free(context->process_cache);
	host_close(context->host);
	accel_config_free(context->config);
	buffer_release(&context->saved);
	free(context->bus);
	free(context);
}

static struct accel_context *new_context(const struct accel_config *config)
{
	struct accel_context *context = calloc(1, sizeof(*context));

	if (context)
		context->config = config_resolve(config);
	if (context && context->config)
		return context;
	free(context);
	return NULL;
}

static struct accel_context *start_context(struct accel_context *context)
{
	mutex_init(&context->lock);
	context->owner = process_id();
	context->default_fields = field_set_default();
	for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++) {
		const struct source *source = source_for(source_id);

		session_init(&context->sessions[source_id],
			     uses_source(context, source) ? source : NULL, context->config,
			     context->host);
	}
	return context;
}

struct accel_context *accel_open(const struct accel_config *config, struct accel_error **error)
{
	struct accel_context *context = new_context(config);

	if (!context) {
		error_set_no_memory(error);
		return NULL;
	}
	if (machine_open(context, error)) {
		free_context(context);
		return NULL;
	}
	return start_context(context);
}

struct accel_context *context_open_facts(const struct buffer *facts)
{
	struct accel_context *context = new_context(NULL);

	if (!context)
		return NULL;
	context->kind = ACCEL_MACHINE_SAVED_FILE;
	buffer_append(&context->saved, facts->data, facts->size);
	if (context->saved.failed || host_open_replay((struct value_reader){ 0 }, &context->host)) {
		free_context(context);
		return NULL;
	}
	return start_context(context);
}

bool accel_context_is_live(const struct accel_context *context)
{
	return context->kind == ACCEL_MACHINE_LIVE;
}

/* The workers are the parent's, and so is the state of a library that was loaded in its process. */
static void disown_sources(struct accel_context *context)
{
	for (struct session *session = context->sessions;
	     session < context->sessions + SOURCE_COUNT; session++) {
		child_disown(&session->worker);
		if (session->source && session->source->is_library)
			session->state = NULL;
	}
}

void accel_close(struct accel_context *context)
{
	if (!context)
		return;
	if (context->owner != process_id()) {
		/* If another thread was inside it at the fork, nothing in it can be trusted. */
		if (!mutex_try_lock(&context->lock))
			return;
		mutex_unlock(&context->lock);
		disown_sources(context);
	}
	sessions_release(context->sessions, SOURCE_COUNT);
	mutex_destroy(&context->lock);
	free_context(context);
}

int context_enter(struct accel_context *context, struct accel_error **error)
{
	if (context->owner != process_id())
		return error_set(
			error, ACCEL_ERROR_FORKED,
			"this context was opened before fork(); open a new one in the child");
	mutex_lock(&context->lock);
	sessions_catch_up(context->sessions, SOURCE_COUNT);
	return 0;
}

void context_leave(struct accel_context *context)
{
	mutex_unlock(&context->lock);
}

struct accel_inventory *accel_list(struct accel_context *context, struct accel_error **error)
{
	struct accel_inventory *inventory = NULL;

	if (context_enter(context, error))
		return NULL;
	if (context_rescan(context, true))
		inventory = inventory_share(context->inventory);
	else
		error_set_no_memory(error);
	context_leave(context);
	return inventory;
}
