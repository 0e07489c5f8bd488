/* SPDX-License-Identifier: MIT */
/* Values as people read them. Every text returned here is the caller's to free. */
#pragma once

#include "cli.h"

char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Adds an item to a text that may still be NULL, with the separator between items. */
void text_join(char **text, const char *separator, const char *item);

/* Such as "79.6 GiB" or "95 W". */
char *human_value(enum accel_unit unit, double value);

/* Such as "1.2 / 79.6 GiB"; either part may be NaN. */
char *human_pair(enum accel_unit unit, double part, double whole);

/* Whether the locale's characters are UTF-8. Otherwise we print only ASCII. */
bool terminal_is_utf8(void);
