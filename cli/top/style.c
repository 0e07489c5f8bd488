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
	.vertical = "│",
	.corners = { "╭", "╮", "╰", "╯" },
	.branch = "├",
	.last_branch = "└",
	.cursor = "▸",
	.ellipsis = "…",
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
	.vertical = "|",
	.corners = { "+", "+", "+", "+" },
	.branch = "|",
	.last_branch = "`",
	.cursor = ">",
	.ellipsis = "~",
	.throttled = "*",
	.up = "^",
	.down = "v",
	.up_down = "Up/Dn",
	.left_right = "</>",
};

const struct glyphs *glyphs = &ascii;

#define DEFAULT (-1)

/* The 256 colours are of middle brightness, so that they suit dark and light backgrounds. */
static const struct style_colors {
	short color_256, background, color_8;
	attr_t attributes_256, attributes;
} palette[] = {
	[STYLE_PLAIN] = { DEFAULT, DEFAULT, DEFAULT, A_NORMAL, A_NORMAL },
	[STYLE_STRONG] = { DEFAULT, DEFAULT, DEFAULT, A_BOLD, A_BOLD },
	[STYLE_DIM] = { 245, DEFAULT, DEFAULT, A_NORMAL, A_DIM },
	[STYLE_RULE] = { 240, DEFAULT, DEFAULT, A_NORMAL, A_DIM },
	[STYLE_ACCENT] = { 75, DEFAULT, COLOR_CYAN, A_BOLD, A_BOLD },
	[STYLE_GOOD] = { 71, DEFAULT, COLOR_GREEN, A_NORMAL, A_NORMAL },
	[STYLE_WARNING] = { 214, DEFAULT, COLOR_YELLOW, A_BOLD, A_BOLD },
	[STYLE_BAD] = { 203, DEFAULT, COLOR_RED, A_BOLD, A_BOLD },
	[STYLE_ASLEEP] = { 103, DEFAULT, COLOR_BLUE, A_NORMAL, A_NORMAL },
	[STYLE_UTILIZATION] = { 72, DEFAULT, COLOR_GREEN, A_NORMAL, A_NORMAL },
	[STYLE_MEMORY] = { 68, DEFAULT, COLOR_CYAN, A_NORMAL, A_NORMAL },
	[STYLE_POWER] = { 140, DEFAULT, COLOR_MAGENTA, A_NORMAL, A_NORMAL },
	[STYLE_TEMPERATURE] = { 173, DEFAULT, COLOR_YELLOW, A_NORMAL, A_NORMAL },
	[STYLE_CHOSEN] = { 231, 24, COLOR_CYAN, A_BOLD, A_REVERSE },
	[STYLE_BADGE] = { 16, 179, COLOR_YELLOW, A_BOLD, A_REVERSE },
};

static int color_count;

void style_set_up(bool utf8)
{
	const char *no_color = getenv("NO_COLOR");

	glyphs = utf8 ? &unicode : &ascii;
	if ((no_color && *no_color) || !has_colors() || start_color() == ERR ||
	    use_default_colors() == ERR)
		return;

	/* With direct colour, a number is no index into the palette. */
	color_count = COLORS == 256 ? 256 : 8;
	for (size_t i = 1; i < ARRAY_SIZE(palette); i++)
		if (color_count == 256)
			init_pair((short)i, palette[i].color_256, palette[i].background);
		else
			init_pair((short)i, palette[i].color_8, DEFAULT);
}

void style_use(enum style style)
{
	attr_set(color_count == 256 ? palette[style].attributes_256 : palette[style].attributes,
		 (short)(color_count ? style : 0), NULL);
}
