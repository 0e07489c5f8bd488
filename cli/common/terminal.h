/* SPDX-License-Identifier: MIT */
/* What standard output can show. */
#pragma once

#include "cli.h"

enum tone {
	TONE_PLAIN,
	TONE_DIM,
	TONE_WARNING,
	TONE_BAD,
	TONE_GOOD,
	TONE_FAIR,
	TONE_HEADING,
};

/* COLUMNS, or else the terminal's width; SIZE_MAX for output that goes to a program. */
size_t screen_width(void);

/* These print nothing where there is no colour. */
void tone_begin(enum tone tone);
void tone_end(enum tone tone);

void print_in_tone(const char *text, enum tone tone);

/* A paragraph, whose later lines are indented as far as the lead is long. */
void print_wrapped(const char *lead, const char *text);
