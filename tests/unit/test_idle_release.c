/* SPDX-License-Identifier: MIT */
#include "core/idle_release.h"
#include "unit.h"

TEST(a_rest_begins_after_two_idle_seconds)
{
	struct idle_release rest = { 0 };

	assert_false(idle_release_note_sample(&rest, true, 1 * SECOND));
	assert_false(idle_release_note_sample(&rest, false, 2 * SECOND));
	assert_false(idle_release_note_sample(&rest, true, 3 * SECOND));
	assert_false(idle_release_note_sample(&rest, true, 4 * SECOND));
	assert_true(idle_release_note_sample(&rest, true, 5 * SECOND));
	assert_true(idle_release_is_active(&rest, 34 * SECOND));
	assert_false(idle_release_is_active(&rest, 35 * SECOND));
}

TEST(a_gpu_that_never_sleeps_is_rarely_left_unread)
{
	struct idle_release rest = { 0 };
	int unread = 0;

	for (uint64_t now = SECOND; now <= 3600 * SECOND; now += SECOND) {
		if (idle_release_is_active(&rest, now))
			unread++;
		else
			idle_release_note_sample(&rest, true, now);
	}
	assert_in_range(unread, 60, 90);
}

TEST(sleep_ends_a_rest)
{
	struct idle_release rest = { 0 };

	idle_release_note_sample(&rest, true, SECOND);
	assert_true(idle_release_note_sample(&rest, true, 3 * SECOND));
	idle_release_note_asleep(&rest);
	assert_false(idle_release_is_active(&rest, 4 * SECOND));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_rest_begins_after_two_idle_seconds),
		cmocka_unit_test(a_gpu_that_never_sleeps_is_rarely_left_unread),
		cmocka_unit_test(sleep_ends_a_rest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
