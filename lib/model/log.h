/* SPDX-License-Identifier: MIT */
/* Messages for the caller's logger. */
#pragma once

#include <accelctl/context.h>

#include "util/base.h"

struct logger {
	accel_log_fn log; /* may be NULL */
	void *data;
};

void log_printf(const struct logger *logger, enum accel_log_level level, const char *format, ...)
	PRINTF_LIKE(3);
