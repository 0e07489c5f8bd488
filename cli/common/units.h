/* SPDX-License-Identifier: MIT */
/* Formatting values with their units, for people. */
#pragma once

#include "cli.h"

enum unit_flags {
	UNIT_COMPACT = 1, /* "79.6G" in place of "79.6 GiB" */
	UNIT_ASCII = 2,
	UNIT_NO_SUFFIX = 4,
};

struct unit_text {
	char text[64];
};

/* Uses the prefix that suits the reference value, so that a part and its whole can share one. */
struct unit_text format_value(enum accel_unit unit, double value, double reference, unsigned flags);

/* Such as "79.6 GiB" or "95 W". The caller frees it. */
char *human_value(enum accel_unit unit, double value);

/* Such as "1.2 / 79.6 GiB"; either part may be NaN. The caller frees it. */
char *human_pair(enum accel_unit unit, double part, double whole);
