/* SPDX-License-Identifier: MIT */
#include "sources/vendor_library.h"

struct library *vendor_library_load(const char *const *names, const struct library_symbol *symbols,
				    size_t count, void *table, const char *consequence,
				    struct sink *sink)
{
	char complaint[256];

	announce(sink, "dlopen");

	struct library *library = library_open(names, complaint, sizeof(complaint));

	if (library)
		library_bind(library, symbols, count, table);
	else
		emit_problem(sink, ACCEL_ERROR_NO_LIBRARY, "dlopen", NO_NATIVE_CODE,
			     "cannot load %s, so %s (%s)", names[0], consequence, complaint);
	return library;
}
