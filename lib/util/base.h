/* SPDX-License-Identifier: MIT */
/* Small things that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The entry of a table of names, or NULL outside it. */
#define NAME_IN(table, index) ((size_t)(index) < ARRAY_SIZE(table) ? (table)[index] : NULL)

#define MILLISECOND UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)
#define GIB (INT64_C(1) << 30)

/* Far above any real machine; they bound what a corrupt tree or reply can cost. */
#define MAX_DEVICES 1024
#define MAX_PARTITIONS 64
#define MAX_MEMORY_BYTES (INT64_C(1) << 48)

/* One instant on two clocks: seconds since the Unix epoch, and nanoseconds that never step. */
struct timestamp {
	double unix_time;
	uint64_t steady;
};

static inline int64_t memory_size_or_unknown(uint64_t bytes)
{
	return bytes && bytes <= MAX_MEMORY_BYTES ? (int64_t)bytes : -1;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/*
 * Makes room for one more item, or returns NULL and leaves the array alone. The capacity follows
 * from the count, so nobody has to store it.
 */
static inline void *array_make_room(void *items, size_t count, size_t item_size)
{
	const size_t first_capacity = 8;

	if (!items)
		return calloc(1, first_capacity * item_size);
	if (count < first_capacity || (count & (count - 1)))
		return items;
	return realloc(items, 2 * count * item_size);
}
