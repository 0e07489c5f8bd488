/* SPDX-License-Identifier: MIT */
/* Small things that jobs and changes of clocks both use. */
#pragma once

#include "context/context.h"

static inline bool machine_is_changeable(const struct accel_context *context)
{
	return context->kind == ACCEL_MACHINE_LIVE || context->kind == ACCEL_MACHINE_DIRECTORY;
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

/* Gives an error to a caller who wants one, or else frees it. Returns -1. */
static inline int error_pass_on(struct accel_error **error, struct accel_error *cause)
{
	if (error)
		*error = cause;
	else
		accel_error_free(cause);
	return -1;
}
