/* SPDX-License-Identifier: MIT */
/* CSV as RFC 4180 has it, but with plain newlines. Unknown is an empty cell. */
#pragma once

#include "columns.h"

/* Prints cell number `place` of `count`, and the comma or newline after it. */
void csv_print_cell(const char *text, bool is_number, size_t place, size_t count);
void csv_print_header(const struct columns *columns);
void csv_print_row(const struct columns *columns, const struct accel_device *device,
		   const struct accel_sample *sample);
