/* SPDX-License-Identifier: MIT */
#pragma once

#include <time.h>

#include "util/base.h"

/* It is cut to 68 years, which fits any time_t. */
static inline struct timespec timespec_of(uint64_t nanoseconds)
{
	return (struct timespec){ .tv_sec = (time_t)min_u64(nanoseconds / SECOND, INT32_MAX),
				  .tv_nsec = (long)(nanoseconds % SECOND) };
}

static inline uint64_t nanoseconds_of(struct timespec time)
{
	return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}
