/* SPDX-License-Identifier: MIT */
/* The question before a signal is sent. */
#include "top.h"

#define BOX_WIDTH 60
#define BOX_HEIGHT 7

/* Returns its inside. */
static struct area draw_box(struct area box)
{
	for (int line = 0; line < box.height; line++) {
		struct pen pen = { box.x, box.y + line, box.x + box.width };
		bool edge = !line || line == box.height - 1;

		pen_put(&pen, STYLE_WARNING,
			edge ? glyphs->corners[line ? 2 : 0] : glyphs->upright);
		pen_put_last(&pen, STYLE_WARNING,
			     edge ? glyphs->corners[line ? 3 : 1] : glyphs->upright);
		pen_fill(&pen, STYLE_WARNING, edge ? glyphs->rule : " ");
	}
	return (struct area){ box.x + 2, box.y + 1, box.width - 4, box.height - 2 };
}

void confirmation_draw(const struct target *target, struct area area)
{
	const struct signal_choice *choice = signal_choice_at(target->choice);
	int width = MIN(BOX_WIDTH, area.width), height = MIN(BOX_HEIGHT, area.height);
	struct area inside =
		draw_box((struct area){ area.x + (area.width - width) / 2,
					area.y + (area.height - height) / 2, width, height });
	struct pen pen = area_take_line(&inside);

	pen_print(&pen, STYLE_STRONG, "Send SIG%s to %d of %s?", choice->name, target->pid,
		  target->user.text);
	pen = area_take_line(&inside);
	pen_put(&pen, STYLE_PLAIN, target->command.text);
	area_take(&inside, 1);
	pen = area_take_line(&inside);
	for (size_t i = 0; signal_choice_at(i); i++)
		pen_print(&pen, i == target->choice ? STYLE_CHOSEN : STYLE_DIM, " %s ",
			  signal_choice_at(i)->name);
	pen = area_take_line(&inside);
	pen_print(&pen, STYLE_DIM, "%s %s.", choice->name, choice->effect);
}
