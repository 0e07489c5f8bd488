/* SPDX-License-Identifier: MIT */
/* Gaudi's rules: the process of local rank N takes the Nth module of the list. */
#include <string.h>

#include "core/core.h"
#include "util/text.h"
#include "visibility/env_builder.h"

static int module_of(const struct accel_device *device)
{
	return accel_device_get_alias(device, ACCEL_ALIAS_MODULE);
}

static bool gaudi_owns(const struct accel_device *device)
{
	const char *name = accel_device_get_name(device);

	if (accel_device_get_pci_vendor_id(device) >= 0)
		return accel_device_get_pci_vendor_id(device) == VENDOR_HABANA;
	return text_equal(device->text[ATTR_VENDOR], "intel") &&
	       (module_of(device) >= 0 || strstr(name, "Gaudi") || strstr(name, "HL-"));
}

static void gaudi_gather(struct runtime_view *view, const struct accel_device *device)
{
	const struct accel_sighting *sighting = view_add(view, device, -1, module_of(device));

	if (sighting && sighting->verdict == VERDICT_OPEN && module_of(device) < 0)
		view->order_note = "not every module id is known";
}

static void apply_entry(struct runtime_view *view, const char *entry, int rank)
{
	int module = text_numbered(entry, "");

	for_each_candidate(sighting, view) {
		if (module < 0 || module_of(sighting->device) != module)
			continue;
		if (sighting->verdict != VERDICT_OPEN) {
			view_set_error(view, entry, "repeats a module",
				       "two ranks get the same device");
			return;
		}
		view_show(view, sighting);
		sighting->ordinal = rank;
		return;
	}
	if (module < 0 || !view->order_note)
		view_set_error(view, entry, "names no module", "its rank gets no device");
}

static void gaudi_filter(struct runtime_view *view)
{
	const char *list = view_begin_filter(view, VAR_GAUDI_MODULES);
	char entry[ENTRY_SIZE];

	if (!list)
		return;
	if (!*list)
		view_set_undecided(view,
				   "what an empty HABANA_VISIBLE_MODULES does is not documented");
	for (int rank = 0; list && *list && text_next_entry(&list, entry, sizeof(entry)); rank++)
		apply_entry(view, entry, rank);
	for_each_candidate(sighting, view)
		if (module_of(sighting->device) < 0)
			sighting_evaluate(sighting, VERDICT_UNDECIDED, "its module id is unknown");
	view_end_filter(view, false);
}

/* No value is known to hide them all. */
static int gaudi_set_env(struct env_builder *builder)
{
	for (size_t i = 0; i < builder->count; i++) {
		const struct accel_device *device = env_builder_chosen(builder, i)->device;

		if (module_of(device) < 0)
			return env_builder_reject(builder, device, "its module id is unknown");
		env_builder_append_number(builder, VAR_GAUDI_MODULES, (size_t)module_of(device));
		env_builder_set(builder, VAR_GAUDI_OWN_MODULE, NULL);
	}
	return 0;
}

const struct runtime gaudi_runtime = {
	.name = "gaudi",
	.title = "Gaudi",
	.variables = { VAR_GAUDI_MODULES },
	.owns = gaudi_owns,
	.gather = gaudi_gather,
	.filter = gaudi_filter,
	.set_env = gaudi_set_env,
};
