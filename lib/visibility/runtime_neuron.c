/* SPDX-License-Identifier: MIT */
/* Neuron's rules. It counts logical cores, across the devices in the order of their nodes. */
#include <stdio.h>
#include <string.h>

#include "util/text.h"
#include "visibility/environment.h"

/* Devices with so many physical cores pair them, unless they are told not to. */
#define PAIRING_CORES 8

static bool neuron_owns(const struct accel_device *device)
{
	return text_equal(device->text[ATTR_VENDOR], "aws");
}

/* -1 if unknown. */
static int physical_cores(const struct accel_device *device)
{
	static const struct {
		const char *architecture;
		int cores;
	} known[] = { { "inf1", 4 }, { "inf2", 2 }, { "trn1", 2 }, { "trn2", 8 } };
	int64_t cores = device->number[ATTR_UNIT_COUNT];

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (text_equal(device->text[ATTR_ARCHITECTURE], known[i].architecture))
			return known[i].cores;
	return cores > 0 && cores <= MAX_UNITS ? (int)cores : -1;
}

static bool pairs_cores(const struct view *view, const struct accel_device *device)
{
	return physical_cores(device) >= PAIRING_CORES &&
	       !text_equal(view->viewer->values[VAR_NEURON_GROUPING], "1");
}

static void neuron_gather(struct view *view, const struct accel_device *device)
{
	int node = accel_device_get_alias(device, ACCEL_ALIAS_MINOR);
	int cores = physical_cores(device) / (pairs_cores(view, device) ? 2 : 1);

	for (int core = 0; core < cores || !core; core++) {
		const struct accel_sighting *sighting =
			view_add(view, device, cores < 0 ? -1 : core, node);

		if (sighting && sighting->verdict == VERDICT_OPEN && (node < 0 || cores < 0))
			view->doubt = cores < 0 ? "how many cores a device has is unknown"
						: "which node belongs to which device is unknown";
	}
}

static bool knows_cores(const struct view *view)
{
	for_each_candidate(sighting, view)
		if (sighting->unit < 0)
			return false;
	return true;
}

/* What is wrong with "N" or "N-M", which must go on where the last entry stopped; or NULL. */
static const char *take_range(struct view *view, const char *entry, uint64_t *next)
{
	uint64_t first, last;

	if (!text_scan_u64(&entry, 10, &first))
		return "is no core or range";
	last = first;
	if (*entry && (!text_to_u64(text_after(entry, "-"), 10, &last) || last < first))
		return "is no core or range";
	if (last >= view->candidates)
		return "goes past the last core";
	if (view->shown && first != *next)
		return "does not follow on from the entry before";
	for (*next = first; *next <= last; ++*next)
		view_show(view, &view->sightings[*next]);
	return NULL;
}

static void apply_list(struct view *view, const char *list)
{
	char entry[ENTRY_SIZE];
	uint64_t next = 0;

	if (!*list) {
		view_give_up(view, "what an empty NEURON_RT_VISIBLE_CORES does is not documented");
		return;
	}
	while (text_next_entry(&list, entry, sizeof(entry))) {
		const char *defect = take_range(view, entry, &next);

		if (defect) {
			view_fail(view, entry, defect);
			return;
		}
	}
	view_end_filter(view, true);
}

static void apply_count(struct view *view, const char *text)
{
	int count = text_numbered(text, "");

	if (!count || count == (int)view->candidates) {
		view_show_rest(view);
	} else if (count > (int)view->candidates) {
		view_fail(view, text, "is more cores than there are");
	} else {
		if (count < 0)
			view_blame(view, text, "is no number", "its effect is unknown");
		view_give_up(view, "NEURON_RT_NUM_CORES takes whichever cores are free");
		for_each_candidate(sighting, view)
			sighting->allowed = true;
	}
}

static void neuron_filter(struct view *view)
{
	enum variable variable =
		view->viewer->values[VAR_NEURON_CORES] ? VAR_NEURON_CORES : VAR_NEURON_CORE_COUNT;
	const char *value = view_begin_filter(view, variable);

	if (!value)
		return;
	if (!knows_cores(view))
		view_give_up(view, "how many cores it has is unknown");
	else if (variable == VAR_NEURON_CORES)
		apply_list(view, value);
	else
		apply_count(view, value);
}

/* No value is known to hide them all. */
static int neuron_hand_over(struct handover *handover)
{
	const struct view *view = &handover->view;
	size_t first = 0;
	char range[ENTRY_SIZE];

	if (!handover->count)
		return 0;

	const struct accel_device *device = handover_chosen(handover, 0)->device;

	if (!knows_cores(view) || (view->doubt && handover->count < view->candidates))
		return handover_refuse(handover, device, view->doubt);
	while (!handover_has(handover, first))
		first++;
	for (size_t i = 0; i < handover->count; i++)
		if (handover->chosen[i] >= first + handover->count)
			return handover_refuse(handover, handover_chosen(handover, i)->device,
					       "the chosen devices' cores must form one range");
	snprintf(range, sizeof(range), "%zu-%zu", first, first + handover->count - 1);
	handover_set(handover, VAR_NEURON_CORES, range);
	handover_set(handover, VAR_NEURON_CORE_COUNT, NULL);
	if (physical_cores(device) >= PAIRING_CORES)
		handover_set(handover, VAR_NEURON_GROUPING, pairs_cores(view, device) ? "2" : "1");
	return 0;
}

const struct runtime neuron_runtime = {
	.name = "neuron",
	.title = "Neuron",
	.variables = { VAR_NEURON_CORES, VAR_NEURON_CORE_COUNT, VAR_NEURON_GROUPING },
	.owns = neuron_owns,
	.gather = neuron_gather,
	.filter = neuron_filter,
	.hand_over = neuron_hand_over,
};
