/* SPDX-License-Identifier: MIT */
#include "unit.h"
#include "util/cpuset.h"

static void assert_list(const struct cpuset *set, const char *expected)
{
	struct buffer text = { 0 };

	cpuset_format(set, &text);
	assert_string_equal(text.data, expected);
	buffer_release(&text);
}

TEST(a_list_comes_out_in_the_kernels_form)
{
	struct cpuset set;

	assert_true(cpuset_parse_list(&set, "48-71,0,1,2-23,16383"));
	assert_list(&set, "0-23,48-71,16383");
}

TEST(a_masks_highest_group_comes_first)
{
	struct cpuset set;

	assert_true(cpuset_parse_mask(&set, "ff,ffff0000,00ffffff"));
	assert_list(&set, "0-23,48-71");
}

TEST(bad_text_is_refused)
{
	static const char *const lists[] = { "", "3-1", "1,", "1-", "16384", "0-99999999999", "a" };
	static const char *const masks[] = { "", "ff,", "100000000", "ff ff", "g" };
	struct cpuset set;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		assert_false(cpuset_parse_list(&set, lists[i]));
	for (size_t i = 0; i < ARRAY_SIZE(masks); i++)
		assert_false(cpuset_parse_mask(&set, masks[i]));
}

TEST(random_sets_survive_a_round_trip)
{
	uint64_t seed = 2;

	for (int round = 0; round < 200; round++) {
		struct cpuset set = { 0 }, again;
		struct buffer text = { 0 };

		for (int i = 0; i < 8; i++)
			set.words[next_random(&seed) % ARRAY_SIZE(set.words)] =
				i % 2 ? UINT64_MAX : next_random(&seed);
		cpuset_format(&set, &text);
		assert_true(cpuset_parse_list(&again, text.data));
		assert_memory_equal(&set, &again, sizeof(set));
		buffer_release(&text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_list_comes_out_in_the_kernels_form),
		cmocka_unit_test(a_masks_highest_group_comes_first),
		cmocka_unit_test(bad_text_is_refused),
		cmocka_unit_test(random_sets_survive_a_round_trip),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
