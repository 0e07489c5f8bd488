/* SPDX-License-Identifier: MIT */
/* The colours and characters, for terminals that have many, few or none. */
#pragma once

#include <curses.h>

#include "common/cli.h"

enum style {
	STYLE_PLAIN,
	STYLE_STRONG,
	STYLE_DIM,
	STYLE_RULE,
	STYLE_ACCENT,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_BAD,
	STYLE_ASLEEP,
	STYLE_UTILIZATION,
	STYLE_MEMORY,
	STYLE_POWER,
	STYLE_TEMPERATURE,
	STYLE_CHOSEN,
	STYLE_BADGE,
};

#define LEVELS 8

struct glyphs {
	bool utf8;
	const char *bar, *half_bar, *stale_bar, *track;
	const char *levels[LEVELS + 1]; /* a cell filled from below, from empty to full */
	const char *gap;		/* in a graph, where nothing is known */
	const char *rule, *vertical, *corners[4];
	const char *branch, *last_branch, *cursor, *ellipsis, *throttled;
	const char *up, *down, *up_down, *left_right;
};

extern const struct glyphs *glyphs;

void style_set_up(bool utf8);
void style_use(enum style style);
