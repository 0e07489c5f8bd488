/* SPDX-License-Identifier: MIT */
/* Values as people read them. Every text returned here is the caller's to free. */
#pragma once

#include "cli.h"

/* Such as "79.6 GiB" or "95 W". */
char *human_value(enum accel_unit unit, double value);

/* Such as "1.2 / 79.6 GiB"; either part may be NaN. */
char *human_pair(enum accel_unit unit, double part, double whole);
