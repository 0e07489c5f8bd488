/* SPDX-License-Identifier: MIT */
/* Boards' serial numbers, as libraries and tools give them. */
#pragma once

#include <string.h>

#include "util/text.h"

/* NULL for what stands in where a board has none, which would make one board of several. */
static inline const char *serial_if_real(const char *serial)
{
	return serial && serial[strspn(serial, "0x")] && !text_starts_nocase(serial, "unknown")
		       ? serial
		       : NULL;
}
