/* SPDX-License-Identifier: MIT */
/* The search against brute force. */
#include <string.h>

#include "shapes.h"
#include "unit.h"

#define MAX_COUNT 16

static int32_t scores[MAX_COUNT * MAX_COUNT];
static int64_t costs[MAX_COUNT];
static bool required[MAX_COUNT];

static int64_t total_of(unsigned set, size_t count, int32_t *weakest)
{
	int64_t total = 0;

	for (size_t a = 0; a < count; a++) {
		for (size_t b = 0; (set >> a & 1) && b < a; b++) {
			if (!(set >> b & 1))
				continue;
			total += scores[a * count + b];
			*weakest =
				scores[a * count + b] < *weakest ? scores[a * count + b] : *weakest;
		}
	}
	return total;
}

/* By the order as it is specified, with the remainder's own total. */
static unsigned brute_force(size_t count, size_t wanted, unsigned must)
{
	int64_t best[3] = { -1, 0, 0 };
	unsigned best_set = 0;

	for (unsigned set = 1; set < 1U << count; set++) {
		if ((size_t)__builtin_popcount(set) != wanted || (set & must) != must)
			continue;

		int32_t weakest = INT32_MAX, ignored = 0;
		int64_t total = total_of(set, count, &weakest),
			key[3] = { weakest, total, total_of(~set, count, &ignored) };
		size_t i = 0;

		while (i < 3 && key[i] == best[i])
			i++;
		if (i < 3 ? key[i] > best[i] : set >> __builtin_ctz(set ^ best_set) & 1) {
			memcpy(best, key, sizeof(best));
			best_set = set;
		}
	}
	return best_set;
}

static unsigned search(size_t count, size_t wanted, unsigned must, uint64_t limit, bool *optimal)
{
	struct solution found;
	unsigned set = 0;

	for (size_t i = 0; i < count; i++)
		required[i] = must >> i & 1;
	assert_true(search_best(&(struct search_input){ .count = count,
							.wanted = wanted,
							.scores = scores,
							.costs = costs,
							.required = required,
							.max_steps = limit },
				&found));
	for (size_t i = 0; i < count; i++)
		set |= (unsigned)found.chosen[i] << i;
	*optimal = found.optimal;
	return set;
}

static void compare(size_t count, size_t wanted, unsigned must)
{
	bool optimal;

	assert_int_equal(search(count, wanted, must, MAX_SEARCH_STEPS, &optimal),
			 brute_force(count, wanted, must));
	assert_true(optimal);
}

static size_t group_of[MAX_COUNT];
static int32_t between_groups[MAX_COUNT][MAX_COUNT];

static int32_t by_group(size_t a, size_t b)
{
	return group_of[a] < group_of[b] ? between_groups[group_of[a]][group_of[b]]
					 : between_groups[group_of[b]][group_of[a]];
}

/*
 * Few groups and few different scores make the equivalent items, classes and ties that could go
 * wrong.
 */
TEST(random_topologies)
{
	static const int32_t levels[] = { 10, 1800, 20, 0, 50, 100, 30, 200, 40 };
	uint64_t seed = 0x5eed;

	for (int round = 0; round < 6000; round++) {
		size_t count = 1 + next_random(&seed) % 12, wanted = 1 + next_random(&seed) % count;
		size_t groups = 1 + next_random(&seed) % count,
		       variety = 1 + next_random(&seed) % ARRAY_SIZE(levels);
		unsigned must = 0;

		for (size_t a = 0; a < count; a++) {
			group_of[a] = round % 4 == 0   ? a
				      : round % 4 == 1 ? a % groups
				      : round % 4 == 2 ? a / groups
						       : next_random(&seed) % groups;
			for (size_t b = 0; b < count; b++)
				between_groups[a][b] =
					round % 3 ? levels[next_random(&seed) % variety]
						  : levels[(a == b) ^ (variety & 1)];
		}
		for (size_t i = round % 5 ? 0 : next_random(&seed) % (wanted + 1); i; i--)
			must |= 1U << next_random(&seed) % count;
		lay_out(by_group, count, scores, costs);
		compare(count, wanted, must);
	}
}

TEST(real_shapes_of_sixteen)
{
	static shape_fn *const shapes[] = { pcie_tree,	   torus,    cube_meshes,
					    bridged_pairs, switched, cpx_partitions };

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		lay_out(shapes[i], MAX_COUNT, scores, costs);
		for (size_t wanted = 1; wanted <= MAX_COUNT; wanted++)
			compare(MAX_COUNT, wanted, 0);
	}
}

TEST(past_the_limit_it_still_gives_a_whole_set_and_says_so)
{
	bool optimal;

	lay_out(torus, MAX_COUNT, scores, costs);
	for (uint64_t limit = 0; limit < 400; limit += 23) {
		unsigned set = search(MAX_COUNT, 8, 1 << 9, limit, &optimal);

		assert_int_equal(__builtin_popcount(set), 8);
		assert_true(set >> 9 & 1);
		assert_false(optimal);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_topologies),
		cmocka_unit_test(real_shapes_of_sixteen),
		cmocka_unit_test(past_the_limit_it_still_gives_a_whole_set_and_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
