/* SPDX-License-Identifier: MIT */
/* The question before a signal is sent. */
#include "top.h"

#define BOX_WIDTH 60
#define BOX_HEIGHT 7

/* Returns its inside. */
static struct area draw_box(struct area box)
{
	for (int line = 0; line < box.height; line++) {
		struct line_writer writer = { .x = box.x,
					      .y = box.y + line,
					      .end = box.x + box.width };
		bool edge = !line || line == box.height - 1;
		const char *const *corners = &glyphs->corners[line ? 2 : 0];

		writer_put(&writer, STYLE_WARNING, edge ? corners[0] : glyphs->vertical);
		writer_put_last(&writer, STYLE_WARNING, edge ? corners[1] : glyphs->vertical);
		writer_fill(&writer, STYLE_WARNING, edge ? glyphs->rule : " ");
	}
	return (struct area){
		.x = box.x + 2, .y = box.y + 1, .width = box.width - 4, .height = box.height - 2
	};
}

void confirmation_draw(const struct target *target, struct area area)
{
	const struct signal_choice *choice = signal_choice_at(target->choice);
	int width = MIN(BOX_WIDTH, area.width), height = MIN(BOX_HEIGHT, area.height);
	struct area inside = draw_box((struct area){ .x = area.x + (area.width - width) / 2,
						     .y = area.y + (area.height - height) / 2,
						     .width = width,
						     .height = height });
	struct line_writer writer = area_take_line(&inside);

	writer_print(&writer, STYLE_STRONG, "Send SIG%s to %d of %s?", choice->name, target->pid,
		     target->user.text);
	writer = area_take_line(&inside);
	writer_put(&writer, STYLE_PLAIN, target->command.text);
	area_take(&inside, 1);
	writer = area_take_line(&inside);
	for (size_t i = 0; signal_choice_at(i); i++)
		writer_print(&writer, i == target->choice ? STYLE_CHOSEN : STYLE_DIM, " %s ",
			     signal_choice_at(i)->name);
	writer = area_take_line(&inside);
	writer_print(&writer, STYLE_DIM, "%s %s.", choice->name, choice->effect);
}
