/* SPDX-License-Identifier: MIT */
/* The course of an export: choose the devices, ask for their links if need be, and write. */
#include "export/export.h"

#include "topology/topology.h"
#include "util/text.h"

#define DEFAULT_KIND "accelctl.local/device"

struct accel_export {
	struct buffer text;
	struct lines notes;
};

struct accel_export_options {
	const struct consumer *consumer;
	struct strbuf kind;
};

static const struct consumer *const consumers[] = {
	[ACCEL_CONSUMER_ENV] = &env_consumer,	    [ACCEL_CONSUMER_DOCKER] = &docker_consumer,
	[ACCEL_CONSUMER_CDI] = &cdi_consumer,	    [ACCEL_CONSUMER_GRES] = &gres_consumer,
	[ACCEL_CONSUMER_LABELS] = &labels_consumer,
};

const char *accel_consumer_name(enum accel_consumer consumer)
{
	return (size_t)consumer < ARRAY_SIZE(consumers) ? consumers[consumer]->name : NULL;
}

struct accel_export_options *accel_export_options_new(enum accel_consumer consumer,
						      struct accel_error **error)
{
	if (!accel_consumer_name(consumer)) {
		error_set(error, ACCEL_ERROR_INVALID, "there is no consumer %d", (int)consumer);
		return NULL;
	}

	struct accel_export_options *options = malloc(sizeof(*options));

	if (options)
		*options = (struct accel_export_options){ consumers[consumer], { DEFAULT_KIND } };
	else
		error_set_no_memory(error);
	return options;
}

void accel_export_options_free(struct accel_export_options *options)
{
	free(options);
}

int accel_export_options_set_kind(struct accel_export_options *options, const char *kind,
				  struct accel_error **error)
{
	if (kind && options->consumer != &cdi_consumer)
		return error_set(error, ACCEL_ERROR_INVALID, "a kind goes with cdi, not with %s",
				 options->consumer->name);
	if (kind && !cdi_kind_is_valid(kind))
		return error_set(
			error, ACCEL_ERROR_INVALID,
			"'%s' is no CDI kind: write vendor.com/class, each part starting with a letter, of 2 or more letters and digits with '.', '-' or '_' between",
			kind);
	options->kind = strfmt("%s", kind ? kind : DEFAULT_KIND);
	return 0;
}

static struct draft draft_begin(struct accel_context *context, const struct consumer *consumer,
				const char *kind)
{
	return (struct draft){
		.consumer = consumer, .context = context, .host = context->host, .kind = kind
	};
}

static void draft_release(struct draft *draft)
{
	accel_selection_free(draft->chosen);
	buffer_release(&draft->text);
	lines_release(&draft->notes);
}

static int choose_afresh(struct draft *draft, const struct accel_selection *selection,
			 struct accel_error **error)
{
	struct accel_inventory *inventory = selection ? inventory_share(selection->inventory)
						      : accel_list(draft->context, error);
	int result = inventory ? draft_choose(draft, inventory, selection, error) : -1;

	accel_inventory_free(inventory);
	return result;
}

static void note_link_problems(struct draft *draft)
{
	const struct accel_topology *topology = draft->topology;
	size_t first = accel_topology_get_inventory(topology)->problems.count;

	for (size_t i = first; accel_topology_get_problem(topology, i); i++)
		lines_printf(&draft->notes, "%s",
			     accel_error_get_message(accel_topology_get_problem(topology, i)));
}

static int draft_write(struct draft *draft, struct accel_error **error)
{
	if (draft->consumer->needs_links)
		note_link_problems(draft);
	if (draft->consumer->write) {
		if (context_enter(draft->context, error))
			return -1;
		draft->consumer->write(draft);
		context_leave(draft->context);
	} else if (draft->consumer->ask_and_write(draft, error)) {
		return -1;
	}
	return draft->out_of_memory || draft->text.failed || draft->notes.failed
		       ? error_set_no_memory(error)
		       : 0;
}

struct accel_export *accel_export_make(struct accel_context *context,
				       const struct accel_selection *selection,
				       const struct accel_export_options *options,
				       struct accel_error **error)
{
	struct draft draft = draft_begin(context, options->consumer, options->kind.text);
	struct accel_topology *topology = NULL;
	struct accel_export *result = NULL;
	bool ready = !choose_afresh(&draft, selection, error);

	if (ready && draft.consumer->needs_links) {
		draft.topology = topology = accel_topology_read(context, error);
		ready = topology;
	}
	if (ready && !draft_write(&draft, error)) {
		result = malloc(sizeof(*result));
		if (!result)
			error_set_no_memory(error);
	}
	if (result) {
		*result = (struct accel_export){ draft.text, draft.notes };
		draft.text = (struct buffer){ 0 };
		draft.notes = (struct lines){ 0 };
	}
	accel_topology_free(topology);
	draft_release(&draft);
	return result;
}

void accel_export_free(struct accel_export *result)
{
	if (!result)
		return;
	buffer_release(&result->text);
	lines_release(&result->notes);
	free(result);
}

const char *accel_export_get_text(const struct accel_export *result)
{
	return result->text.data ? result->text.data : "";
}

const char *accel_export_get_note(const struct accel_export *result, size_t index)
{
	return lines_get(&result->notes, index);
}

struct accel_selection *accel_export_gres_order(struct accel_context *context,
						const struct accel_selection *selection,
						struct accel_error **error)
{
	struct draft draft = draft_begin(context, &gres_consumer, NULL);
	struct accel_selection *order = NULL;

	if (!choose_afresh(&draft, selection, error)) {
		order = draft.chosen;
		draft.chosen = NULL;
		gres_sort(order);
	}
	draft_release(&draft);
	return order;
}

/* Whatever can be selected is among what an export takes by default, so those read it all. */
int export_touch(struct accel_context *context, const struct accel_inventory *inventory,
		 struct accel_error **error)
{
	struct accel_topology *topology = topology_of_latest(context, error);
	int result = topology ? 0 : -1;

	for (size_t i = 0; !result && i < ARRAY_SIZE(consumers); i++) {
		struct draft draft = draft_begin(context, consumers[i], DEFAULT_KIND);
		struct accel_error *refusal = NULL;

		draft.topology = topology;
		if ((draft_choose(&draft, inventory, NULL, &refusal) ||
		     draft_write(&draft, &refusal)) &&
		    accel_error_get_code(refusal) == ACCEL_ERROR_MEMORY)
			result = error_set_no_memory(error);
		accel_error_free(refusal);
		draft_release(&draft);
	}
	accel_topology_free(topology);
	return result;
}
