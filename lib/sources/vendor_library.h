/* SPDX-License-Identifier: MIT */
/* Loading a vendor's library for a source. */
#pragma once

#include "host/library.h"
#include "model/fact.h"

/*
 * Tries each name up to the NULL, and fills in the table. If none loads, reports that with the
 * given consequence, and returns NULL.
 */
struct library *vendor_library_load(const char *const *names, const struct library_symbol *symbols,
				    size_t count, void *table, const char *consequence,
				    struct sink *sink);
