/* SPDX-License-Identifier: MIT */
/* The rules of Tenstorrent's user-mode driver, which keeps PCI order whatever the list's is. */
#include <string.h>

#include "util/text.h"
#include "visibility/env_builder.h"

static bool tenstorrent_owns(const struct accel_device *device)
{
	return text_equal(device->text[ATTR_VENDOR], "tenstorrent");
}

static void tenstorrent_gather(struct runtime_view *view, const struct accel_device *device)
{
	const struct accel_sighting *sighting = view_add(view, device, -1, 0);

	if (sighting && sighting->verdict == VERDICT_OPEN && !*device->pci_text)
		view->order_note = "not every PCI address is known";
}

/* An entry is a position, or any part of an address that has a colon or a dot. */
static bool allow_matches(struct runtime_view *view, const char *entry)
{
	int position = text_numbered(entry, "");
	bool matched = false;

	for_each_candidate(sighting, view) {
		if (sighting - view->sightings == position ||
		    (strpbrk(entry, ":.") && strstr(sighting->device->pci_text, entry))) {
			sighting->allowed = true;
			matched = true;
		}
	}
	return matched;
}

static void tenstorrent_filter(struct runtime_view *view)
{
	const char *list = view_begin_filter(view, VAR_TT_DEVICES);
	char entry[ENTRY_SIZE];

	if (!list)
		return;
	if (*list && view->order_note) {
		view_set_undecided(view, view->order_note);
		return;
	}
	while (text_next_entry(&list, entry, sizeof(entry))) {
		if (*entry && !allow_matches(view, entry)) {
			view_fail(view, entry, "names no device");
			return;
		}
	}
	for_each_candidate(sighting, view)
		if (sighting->allowed)
			view_show(view, sighting);
	view_end_filter(view, true);
}

static int tenstorrent_set_env(struct env_builder *builder)
{
	env_builder_set(builder, VAR_TT_DEVICES, "");
	for (size_t i = 0; i < builder->count; i++) {
		const struct accel_device *device = env_builder_chosen(builder, i)->device;

		if (!*device->pci_text)
			return env_builder_reject(builder, device, "its PCI address is unknown");
		env_builder_append(builder, VAR_TT_DEVICES, device->pci_text);
	}
	return 0;
}

const struct runtime tenstorrent_runtime = {
	.name = "tenstorrent",
	.title = "Tenstorrent",
	.variables = { VAR_TT_DEVICES },
	.owns = tenstorrent_owns,
	.gather = tenstorrent_gather,
	.filter = tenstorrent_filter,
	.set_env = tenstorrent_set_env,
};
