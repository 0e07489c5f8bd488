/* SPDX-License-Identifier: MIT */
/* The scores of real machines' shapes, for the search's test and its benchmark. */
#pragma once

#include "pick/search.h"

typedef int32_t shape_fn(size_t a, size_t b);

/* A DGX-2 without its NVLinks. */
static inline int32_t pcie_tree(size_t a, size_t b)
{
	return a / 2 == b / 2 ? 50 : a / 4 == b / 4 ? 40 : a / 8 == b / 8 ? 20 : 10;
}

/* A Trn1's 4 by 4 torus. */
static inline int32_t torus(size_t a, size_t b)
{
	size_t across = (a % 4 + 4 - b % 4) % 4, down = (a / 4 + 4 - b / 4) % 4;

	return (across % 2 && !down) || (down % 2 && !across) ? 100 : a / 8 == b / 8 ? 20 : 10;
}

/* Two DGX-1 cube meshes, one on each socket. */
static inline int32_t cube_meshes(size_t a, size_t b)
{
	static const char links[8][9] = { "01122000", "10210200", "12020010", "21200001",
					  "20000112", "02001021", "00101202", "00012120" };

	if (a / 8 != b / 8)
		return 10;
	return links[a % 8][b % 8] == '0' ? 20 : 100 * (links[a % 8][b % 8] - '0');
}

static inline int32_t bridged_pairs(size_t a, size_t b)
{
	return a / 2 == b / 2 ? 1200 : pcie_tree(a, b);
}

static inline int32_t switched(size_t a, size_t b)
{
	return a == b ? 0 : 1800;
}

static inline int32_t cpx_partitions(size_t a, size_t b)
{
	return a / 8 == b / 8 ? 102400 : 100;
}

/* The arrays have room for count by count, and for count. */
static inline void lay_out(shape_fn *shape, size_t count, int32_t *scores, int64_t *costs)
{
	for (size_t a = 0; a < count; a++) {
		costs[a] = 0;
		for (size_t b = 0; b < count; b++)
			costs[a] += scores[a * count + b] = a == b ? 0 : shape(a, b);
	}
}
