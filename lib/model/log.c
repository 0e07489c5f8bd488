/* SPDX-License-Identifier: MIT */
#include "model/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/text.h"

void log_printf(const struct logger *logger, enum accel_log_level level, const char *format, ...)
{
	char message[512];
	va_list arguments;

	if (!logger->log)
		return;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	text_make_printable(message);
	logger->log(logger->data, level, message);
}
