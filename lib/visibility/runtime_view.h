/* SPDX-License-Identifier: MIT */
/* What the runtimes' filters have in common: a list of candidates, and verdicts on them. */
#pragma once

#include "util/buffer.h"
#include "visibility/runtime_rules.h"

#define REASON_SIZE 256

enum verdict {
	VERDICT_VISIBLE,
	VERDICT_OPEN, /* only while a filter runs */
	VERDICT_UNDECIDED,
	VERDICT_HIDDEN,
};

struct accel_sighting {
	const struct accel_device *device;
	int unit;
	int ordinal;
	int64_t rank; /* orders the runtime's devices before any filter */
	enum verdict verdict;
	bool allowed; /* the environment lets it through, even if the process cannot have it too */
	uint32_t tiles; /* those that a mask names, where the device counts as one */
	char reason[REASON_SIZE];
};

/* One runtime's view of the machine. */
struct runtime_view {
	const struct accel_inventory *inventory;
	const struct process_env *env;
	const struct runtime *runtime;
	struct accel_sighting *sightings;
	size_t count;
	size_t candidates; /* how many, from the start, the filter chooses from */
	int shown;
	bool out_of_memory;

	const char *order_note; /* why the candidates' order is only assumed, or NULL */
	size_t uncertain;	/* how many, from the start, were filtered by that order */

	enum variable filter;	      /* the last one that was applied */
	enum variable bad_variable;   /* the one with an error */
	char error_text[REASON_SIZE]; /* "" if there is none */
	char note[2 * REASON_SIZE];
};

#define for_each_candidate(sighting, view)                                                         \
	for (struct accel_sighting * (sighting) = (view)->sightings;                               \
	     (sighting) && (sighting) < (view)->sightings + (view)->candidates; (sighting)++)

/* Lists the runtime's devices with no filter applied. Release it even if memory ran out (false). */
bool view_gather(struct runtime_view *view, const struct runtime *runtime,
		 const struct accel_inventory *inventory, const struct process_env *env);

/* The same, filtered and sorted by verdict. */
bool view_compute(struct runtime_view *view, const struct runtime *runtime,
		  const struct accel_inventory *inventory, const struct process_env *env);
void view_release(struct runtime_view *view);

/* Sorts a view whose verdicts were changed. */
void view_finalize(struct runtime_view *view);
size_t view_count(const struct runtime_view *view, enum verdict verdict);
bool view_knows_order(const struct runtime_view *view);

/* For gather(). The sighting is hidden already if no process could use it. NULL without memory. */
struct accel_sighting *view_add(struct runtime_view *view, const struct accel_device *device,
				int unit, int64_t rank);

/* The rest are for filter(). This one returns the value, or shows all and returns NULL if unset. */
const char *view_begin_filter(struct runtime_view *view, enum variable variable);
void view_show(struct runtime_view *view, struct accel_sighting *sighting);
void view_show_rest(struct runtime_view *view);
void sighting_evaluate(struct accel_sighting *sighting, enum verdict verdict, const char *format,
		       ...) PRINTF_LIKE(3);

/* These set the error text: "'ENTRY' in VARIABLE PROBLEM, so EFFECT". */
void view_set_error(struct runtime_view *view, const char *entry, const char *problem,
		    const char *effect);
void view_end_list(struct runtime_view *view, const char *entry, const char *problem);
void view_fail(struct runtime_view *view, const char *entry, const char *problem);

/* Marks the candidates that are still open as undecided. */
void view_set_undecided(struct runtime_view *view, const char *why);

/* Hides those still open. by_number says that the filter relied on the candidates' order. */
void view_end_filter(struct runtime_view *view, bool by_number);

/* Makes those shown the candidates of another filter. */
void view_chain_filter(struct runtime_view *view);

/* Withdraws the verdicts and ordinals that depend on an assumed order. */
void view_apply_order_note(struct runtime_view *view);
