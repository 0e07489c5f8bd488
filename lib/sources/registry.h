/* SPDX-License-Identifier: MIT */
/* Every source, and every system that can be described. No other list of them exists. */
#pragma once

#include "sources/system.h"

/* By id. It has those that were left out of this build too. */
extern const struct source source_table[];
extern const size_t source_count;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable */
#define for_each_source(source)                                                                    \
	for (const struct source *source = source_table; source < source_table + source_count;     \
	     source++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The last of this name, or NULL. */
const struct source *source_find(const char *name);

/* There is one of each kind but SOURCE_LIBRARY. */
const struct source *source_of_kind(enum source_kind kind);

/* The system of the described machine. */
const struct system *system_of(const struct host *host);
