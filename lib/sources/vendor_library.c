/* SPDX-License-Identifier: MIT */
#include "sources/vendor_library.h"

bool vendor_library_load(struct library *library, struct host *host,
			 const struct library_spec *spec, void *table, const char *consequence,
			 struct sink *sink)
{
	char error_text[256];

	set_operation(sink, "dlopen");
	if (library_open(library, host, spec, table, error_text, sizeof(error_text)))
		return true;
	emit_problem(sink, ACCEL_ERROR_NO_LIBRARY, "dlopen", NO_NATIVE_CODE,
		     "cannot load %s, so %s (%s)", spec->names[0], consequence, error_text);
	return false;
}
