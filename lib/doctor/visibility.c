/* SPDX-License-Identifier: MIT */
/* Checks of this process's visibility variables. */
#include "doctor/checks.h"
#include "visibility/variable_checks.h"

static void add(void *checks, enum accel_severity severity, const char *check, const char *fix,
		const char *cause)
{
	add_finding(checks, severity, check, NULL, fix, "%s", cause);
}

void check_visibility(struct check_context *checks)
{
	struct process_env env = process_env_from(NULL);
	struct accel_visibility *visibility = visibility_new(checks->sample->inventory, &env);

	checks->out_of_memory |= !visibility;
	if (visibility)
		visibility_check_variables(visibility,
					   &(struct finding_sink){ .add = add, .data = checks });
	accel_visibility_free(visibility);
}
