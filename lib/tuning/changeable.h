/* SPDX-License-Identifier: MIT */
/* Jobs and changes of clocks need a live machine or a directory, not a capture or a saved file. */
#pragma once

#include "core/core.h"

static inline bool machine_is_changeable(const struct accel_context *context)
{
	return context_kind(context) == ACCEL_MACHINE_LIVE ||
	       context_kind(context) == ACCEL_MACHINE_DIRECTORY;
}

/* Returns 0 or -1. */
static inline int machine_require_changeable(const struct accel_context *context,
					     struct accel_error **error)
{
	if (machine_is_changeable(context))
		return 0;
	return error_set(
		error, ACCEL_ERROR_UNMET,
		"nothing can be run or changed on a capture or a saved file; only --dry-run works there");
}
