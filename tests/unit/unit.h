/* SPDX-License-Identifier: MIT */
/* What every cmocka test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected)                                                              \
	assert_true((actual) > (expected)-1e-6 && (actual) < (expected) + 1e-6)

/* Seeded, so that a failure comes again. */
static inline uint64_t next_random(uint64_t *seed)
{
	*seed ^= *seed << 13;
	*seed ^= *seed >> 7;
	*seed ^= *seed << 17;
	return *seed;
}
