/* SPDX-License-Identifier: MIT */
#include "visibility/runtime_view.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/text.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void sighting_evaluate(struct accel_sighting *sighting, enum verdict verdict, const char *format,
		       ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(sighting->reason, sizeof(sighting->reason), format, arguments);
	va_end(arguments);
	text_make_printable(sighting->reason);
	sighting->verdict = verdict;
	sighting->ordinal = -1;
	sighting->allowed = false;
}

/* Runtimes skip a device that they cannot open, and number the others without it. */
static void hide_if_unusable(const struct runtime_view *view, struct accel_sighting *sighting)
{
	static const char *const by_state[] = {
		[ACCEL_STATE_UNBOUND] = "it has no driver",
		[ACCEL_STATE_PASSTHROUGH] = "it is reserved for a virtual machine",
		[ACCEL_STATE_LOST] = "it has left the bus",
	};
	const struct accel_device *device = sighting->device;
	const char *state = NAME_IN(by_state, accel_device_get_state(device));
	const char *driver = accel_device_get_driver(device);
	const char *file = accel_device_get_blocked_node(device);

	if (state)
		sighting_evaluate(sighting, VERDICT_HIDDEN, "%s", state);
	else if (text_equal(driver, "nouveau") || text_equal(driver, "radeon"))
		sighting_evaluate(sighting, VERDICT_HIDDEN, "%s does not work with the %s driver",
				  view->runtime->title, driver);
	else if (!accel_device_get_accessible(device))
		sighting_evaluate(sighting, VERDICT_HIDDEN, "no access to %s", file ? file : "it");
	else if (view->env->lacks_device_file && view->env->lacks_device_file[device->row])
		sighting_evaluate(sighting, VERDICT_HIDDEN,
				  "the process's /dev lacks its device file");
}

struct accel_sighting *view_add(struct runtime_view *view, const struct accel_device *device,
				int unit, int64_t rank)
{
	struct accel_sighting *all = array_make_room(view->sightings, view->count, sizeof(*all));

	view->out_of_memory |= !all;
	if (!all)
		return NULL;
	view->sightings = all;
	all[view->count] = (struct accel_sighting){
		.device = device, .unit = unit, .ordinal = -1, .rank = rank, .verdict = VERDICT_OPEN
	};
	hide_if_unusable(view, &all[view->count]);
	return &all[view->count++];
}

static int compare_sightings(const void *left, const void *right)
{
	const struct accel_sighting *a = left, *b = right;

	if (a->verdict != b->verdict)
		return ORDER(a->verdict, b->verdict);
	if (a->ordinal != b->ordinal)
		return ORDER(a->ordinal, b->ordinal);
	if (a->verdict == VERDICT_OPEN && a->rank != b->rank)
		return ORDER(a->rank, b->rank);
	if (a->device != b->device)
		return ORDER(a->device->row, b->device->row);
	return ORDER(a->unit, b->unit);
}

static void sort_first(struct runtime_view *view, size_t count)
{
	if (count)
		qsort(view->sightings, count, sizeof(*view->sightings), compare_sightings);
}

size_t view_count(const struct runtime_view *view, enum verdict verdict)
{
	size_t count = 0;

	for (size_t i = 0; i < view->count; i++)
		count += view->sightings[i].verdict == verdict;
	return count;
}

bool view_knows_order(const struct runtime_view *view)
{
	for (size_t i = 0; i < view->count; i++)
		if (view->sightings[i].verdict != VERDICT_HIDDEN && view->sightings[i].ordinal < 0)
			return false;
	return true;
}

bool view_gather(struct runtime_view *view, const struct runtime *runtime,
		 const struct accel_inventory *inventory, const struct process_env *env)
{
	*view = (struct runtime_view){ .inventory = inventory, .env = env, .runtime = runtime };
	for (size_t i = 0; i < inventory->device_count; i++)
		if (runtime->owns(inventory->devices[i]))
			runtime->gather(view, inventory->devices[i]);
	sort_first(view, view->count);
	view->candidates = view_count(view, VERDICT_OPEN);
	return !view->out_of_memory;
}

void view_finalize(struct runtime_view *view)
{
	const char *order_note = view_knows_order(view) ? NULL : view->order_note;

	sort_first(view, view->count);
	snprintf(view->note, sizeof(view->note), "%s%s%s", view->error_text,
		 *view->error_text && order_note ? "; " : "", order_note ? order_note : "");
}

bool view_compute(struct runtime_view *view, const struct runtime *runtime,
		  const struct accel_inventory *inventory, const struct process_env *env)
{
	if (!view_gather(view, runtime, inventory, env))
		return false;
	if (view->candidates)
		runtime->filter(view);
	view_apply_order_note(view);
	view_finalize(view);
	return true;
}

void view_release(struct runtime_view *view)
{
	free(view->sightings);
	*view = (struct runtime_view){ 0 };
}

void view_show(struct runtime_view *view, struct accel_sighting *sighting)
{
	sighting->verdict = VERDICT_VISIBLE;
	sighting->ordinal = view->shown++;
	sighting->allowed = true;
}

void view_show_rest(struct runtime_view *view)
{
	for_each_candidate(sighting, view)
		if (sighting->verdict == VERDICT_OPEN)
			view_show(view, sighting);
}

const char *view_begin_filter(struct runtime_view *view, enum variable variable)
{
	if (view->env->values[variable])
		view->filter = variable;
	else
		view_show_rest(view);
	return view->env->values[variable];
}

void view_set_error(struct runtime_view *view, const char *entry, const char *problem,
		    const char *effect)
{
	snprintf(view->error_text, sizeof(view->error_text), "'%.48s' in %s %s, so %s", entry,
		 variable_name(view->filter), problem, effect);
	text_make_printable(view->error_text);
	view->bad_variable = view->filter;
}

void view_end_list(struct runtime_view *view, const char *entry, const char *problem)
{
	const char *name = variable_name(view->filter);

	if (!*view->env->values[view->filter])
		return;
	view_set_error(view, entry, problem, "the list ends there");
	for_each_candidate(sighting, view)
		if (sighting->verdict == VERDICT_OPEN)
			sighting_evaluate(sighting, VERDICT_HIDDEN, "not in %s before '%.48s'",
					  name, entry);
}

void view_fail(struct runtime_view *view, const char *entry, const char *problem)
{
	view_set_error(view, entry, problem, "the runtime does not start");
	view->shown = 0;
	for_each_candidate(sighting, view)
		sighting_evaluate(sighting, VERDICT_HIDDEN, "%s is invalid",
				  variable_name(view->filter));
}

void view_set_undecided(struct runtime_view *view, const char *why)
{
	for_each_candidate(sighting, view)
		if (sighting->verdict == VERDICT_OPEN)
			sighting_evaluate(sighting, VERDICT_UNDECIDED, "%s", why);
}

void view_end_filter(struct runtime_view *view, bool by_number)
{
	const char *name = variable_name(view->filter);

	for_each_candidate(sighting, view) {
		if (sighting->verdict != VERDICT_OPEN)
			continue;
		if (*view->env->values[view->filter])
			sighting_evaluate(sighting, VERDICT_HIDDEN, "not in %s", name);
		else
			sighting_evaluate(sighting, VERDICT_HIDDEN, "%s is empty", name);
	}
	if (view->uncertain)
		return;
	if (!by_number)
		view->order_note = NULL;
	else if (view->order_note && (size_t)view->shown < view->candidates)
		view->uncertain = view->candidates;
}

void view_chain_filter(struct runtime_view *view)
{
	sort_first(view, view->candidates);
	view->candidates = (size_t)view->shown;
	view->shown = 0;
	for_each_candidate(sighting, view)
		sighting->verdict = VERDICT_OPEN;
}

void view_apply_order_note(struct runtime_view *view)
{
	if (!view->order_note || !view->shown)
		return;
	for (size_t i = 0; i < view->uncertain; i++)
		sighting_evaluate(&view->sightings[i], VERDICT_UNDECIDED,
				  "it is chosen by number, and the order is unknown");
	for (size_t i = 0; view->shown > 1 && i < view->count; i++)
		view->sightings[i].ordinal = -1;
}
