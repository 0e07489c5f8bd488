/* SPDX-License-Identifier: MIT */
/* Vendor libraries: opened at run time, and never closed, since they leave callbacks behind. */
#pragma once

#include "model/base.h"

struct library;

/* One entry of a table of function pointers. */
struct library_symbol {
	const char *name;
	size_t offset;
};

/* Tries each name up to the NULL. On failure returns NULL, with the loader's first complaint. */
struct library *library_open(const char *const *names, char *complaint, size_t size);

/* Fills in the table. A symbol that is missing becomes NULL. */
void library_bind(struct library *library, const struct library_symbol *symbols, size_t count,
		  void *table);

/* What follows ".so." in the real name of the library's file; false if that is no version. */
bool library_file_version(struct library *library, char *version, size_t size);
