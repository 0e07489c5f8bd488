/* SPDX-License-Identifier: MIT */
/* The flags that say which devices a job wants, which 'pick' and 'run' share. */
#pragma once

#include "common/options.h"

extern const struct flag request_flags[];

/* Prints an error and returns NULL if a flag's value is wrong. The options add to the flags. */
struct accel_request *request_from_options(const struct options *options, size_t count,
					   unsigned flags);
