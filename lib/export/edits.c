/* SPDX-License-Identifier: MIT */
#include "export/edits.h"

#include "util/text.h"

void edits_add(struct export_state *state, struct edits *edits, enum edit_type type,
	       const char *text, const char *target)
{
	struct edit edit = { .type = type };

	text_copy(edit.text, sizeof(edit.text), text);
	text_copy(edit.target, sizeof(edit.target), target);
	for (size_t i = 0; i < edits->count; i++)
		if (edits->items[i].type == type && text_equal(edits->items[i].text, edit.text) &&
		    text_equal(edits->items[i].target, edit.target))
			return;

	struct edit *items = array_make_room(edits->items, edits->count, sizeof(*items));

	state->out_of_memory |= !items;
	if (!items)
		return;
	edits->items = items;
	items[edits->count++] = edit;
}

void edits_release(struct edits *edits)
{
	free(edits->items);
	*edits = (struct edits){ 0 };
}
