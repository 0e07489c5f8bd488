/* SPDX-License-Identifier: MIT */
/* Variables that hide everything, have a bad entry, or contradict each other. */
#pragma once

#include <accelctl/doctor.h>

#include "visibility/visibility.h"

struct finding_sink {
	/* The fix may be NULL. */
	void (*add)(void *data, enum accel_severity severity, const char *check, const char *fix,
		    const char *cause);
	void *data;
};

void visibility_check_variables(const struct accel_visibility *visibility,
				const struct finding_sink *sink);
