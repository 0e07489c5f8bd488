/* SPDX-License-Identifier: MIT */
#pragma once

#include <errno.h>

#include "util/error_numbers.h"

/* errno, as a negative error number of ours. */
static inline int last_error(void)
{
	return -error_from_errno(errno);
}

/* The result of a system call, or its error. */
static inline int result_or_error(int result)
{
	return result < 0 ? last_error() : result;
}
