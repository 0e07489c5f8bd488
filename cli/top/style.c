/* SPDX-License-Identifier: MIT */
#include "style.h"

#include <stdlib.h>

static const struct glyphs unicode = {
	.utf8 = true,
	.bar = "■",
	.half_bar = "▪",
	.stale_bar = "□",
	.track = "·",
	.levels = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
	.gap = "×",
	.rule = "─",
	.upright = "│",
	.corners = { "╭", "╮", "╰", "╯" },
	.branch = "├",
	.last_branch = "└",
	.cursor = "▸",
	.ellipsis = "…",
	.degree = "°",
	.throttled = "↓",
	.up = "↑",
	.down = "↓",
	.up_down = "↑↓",
	.left_right = "←→",
};

static const struct glyphs ascii = {
	.bar = "#",
	.half_bar = ":",
	.stale_bar = "=",
	.track = ".",
	.levels = { " ", "_", "_", ".", ".", ":", ":", "#", "#" },
	.gap = "x",
	.rule = "-",
	.upright = "|",
	.corners = { "+", "+", "+", "+" },
	.branch = "|",
	.last_branch = "`",
	.cursor = ">",
	.ellipsis = "~",
	.degree = "",
	.throttled = "*",
	.up = "^",
	.down = "v",
	.up_down = "Up/Dn",
	.left_right = "</>",
};

const struct glyphs *glyphs = &ascii;

#define USUAL (-1)

/* The 256 colours are of middle brightness, so that they suit dark and light backgrounds. */
static const struct look {
	short of_256, behind, of_8;
	attr_t with_256, otherwise;
} looks[] = {
	[STYLE_PLAIN] = { USUAL, USUAL, USUAL, A_NORMAL, A_NORMAL },
	[STYLE_STRONG] = { USUAL, USUAL, USUAL, A_BOLD, A_BOLD },
	[STYLE_DIM] = { 245, USUAL, USUAL, A_NORMAL, A_DIM },
	[STYLE_RULE] = { 240, USUAL, USUAL, A_NORMAL, A_DIM },
	[STYLE_ACCENT] = { 75, USUAL, COLOR_CYAN, A_BOLD, A_BOLD },
	[STYLE_GOOD] = { 71, USUAL, COLOR_GREEN, A_NORMAL, A_NORMAL },
	[STYLE_WARNING] = { 214, USUAL, COLOR_YELLOW, A_BOLD, A_BOLD },
	[STYLE_BAD] = { 203, USUAL, COLOR_RED, A_BOLD, A_BOLD },
	[STYLE_ASLEEP] = { 103, USUAL, COLOR_BLUE, A_NORMAL, A_NORMAL },
	[STYLE_UTILIZATION] = { 72, USUAL, COLOR_GREEN, A_NORMAL, A_NORMAL },
	[STYLE_MEMORY] = { 68, USUAL, COLOR_CYAN, A_NORMAL, A_NORMAL },
	[STYLE_POWER] = { 140, USUAL, COLOR_MAGENTA, A_NORMAL, A_NORMAL },
	[STYLE_TEMPERATURE] = { 173, USUAL, COLOR_YELLOW, A_NORMAL, A_NORMAL },
	[STYLE_CHOSEN] = { 231, 24, COLOR_CYAN, A_BOLD, A_REVERSE },
	[STYLE_BADGE] = { 16, 179, COLOR_YELLOW, A_BOLD, A_REVERSE },
};

static int colours;

void style_set_up(bool utf8)
{
	const char *refusal = getenv("NO_COLOR");

	glyphs = utf8 ? &unicode : &ascii;
	if ((refusal && *refusal) || !has_colors() || start_color() == ERR ||
	    use_default_colors() == ERR)
		return;

	/* With direct colour, a number is no index into the palette. */
	colours = COLORS == 256 ? 256 : 8;
	for (size_t i = 1; i < ARRAY_SIZE(looks); i++)
		if (colours == 256)
			init_pair((short)i, looks[i].of_256, looks[i].behind);
		else
			init_pair((short)i, looks[i].of_8, USUAL);
}

void style_use(enum style style)
{
	attr_set(colours == 256 ? looks[style].with_256 : looks[style].otherwise,
		 (short)(colours ? style : 0), NULL);
}
