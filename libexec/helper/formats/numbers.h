/* SPDX-License-Identifier: MIT */
/* Numbers that a spreadsheet or a person has written again in a country's own way. */
#pragma once

#include "formats.h"
#include "meanings.h"

struct number_place {
	size_t line;
	const char *name;
	const char *unit;      /* for a number that has none of its own */
	bool point_is_decimal; /* as far as the file's form shows */
};

/*
 * Takes the thousands separators out of a reading, in place, and leaves any other text alone.
 * Refuses one that can be read in two ways, such as "81.559".
 */
bool number_make_plain(char *text, const struct meaning *meaning, const struct number_place *place,
		       struct refusal *refusal);

/* Whether it is a serial number that was taken for an amount, such as "1.65292E+12". */
bool is_rewritten_serial(const struct meaning *meaning, const char *text);
