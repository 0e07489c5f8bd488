/* SPDX-License-Identifier: MIT */
/*
 * The best set of a given size: the one with the best weakest pair, then the best total score, then
 * the least cost, then the lowest items. A set's cost is its items' scores with everything, so the
 * least leaves the remainder with the best total.
 */
#pragma once

#include "util/base.h"

#define MAX_CANDIDATES 1024

/* In steps, so that the answer is the same on every machine. It is a few tenths of a second. */
#define MAX_SEARCH_STEPS 100000000

struct search_input {
	size_t count, wanted;
	const int32_t *scores; /* count by count, symmetric and never negative */
	const int64_t *costs;
	const bool *required; /* no more than are wanted */
	uint64_t max_steps;
};

struct solution {
	bool chosen[MAX_CANDIDATES];
	int32_t weakest; /* INT32_MAX if there is no pair */
	int64_t total, cost;
	bool optimal;
};

/* From 1 to count items may be wanted. False if memory ran out. */
bool search_best(const struct search_input *input, struct solution *best);

/* Positive if the first is the better, 0 if only their items differ. */
int solution_compare(const struct solution *a, const struct solution *b);
