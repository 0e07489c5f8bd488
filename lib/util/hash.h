/* SPDX-License-Identifier: MIT */
/* FNV-1a. Captures and the names of journals store its results, so they must never change. */
#pragma once

#include <string.h>

#include "util/base.h"

#define HASH32_SEED UINT32_C(0x811c9dc5)
#define HASH64_SEED UINT64_C(0xcbf29ce484222325)

/* The seed is one of the above, or an earlier result to continue from. */
static inline uint32_t hash32(uint32_t seed, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		seed = (seed ^ ((const unsigned char *)bytes)[i]) * UINT32_C(0x01000193);
	return seed;
}

static inline uint64_t hash64(uint64_t seed, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		seed = (seed ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
	return seed;
}

static inline uint32_t hash32_text(const char *text)
{
	return hash32(HASH32_SEED, text, strlen(text));
}

static inline uint64_t hash64_text(const char *text)
{
	return hash64(HASH64_SEED, text, strlen(text));
}
