/* SPDX-License-Identifier: MIT */
#include "model/counter.h"
#include "unit.h"

static struct counter_result power(struct counter *counter, uint64_t microjoules, uint64_t ms,
				   uint8_t width)
{
	return counter_update(counter, &(struct measurement){ .value = 1e-6,
							      .count = microjoules,
							      .time_ns = ms * MILLISECOND,
							      .field = ACCEL_FIELD_POWER,
							      .form = FORM_RATE,
							      .width = width });
}

static struct counter_result energy(struct counter *counter, uint64_t microjoules, uint64_t ms)
{
	return counter_update(counter, &(struct measurement){ .value = 1e-6,
							      .count = microjoules,
							      .time_ns = ms * MILLISECOND,
							      .field = ACCEL_FIELD_ENERGY,
							      .form = FORM_TOTAL,
							      .width = 32 });
}

static struct counter_result busy(struct counter *counter, uint64_t idle_ms, uint64_t ms)
{
	return counter_update(counter, &(struct measurement){ .value = 0.1,
							      .count = idle_ms,
							      .time_ns = ms * MILLISECOND,
							      .field = ACCEL_FIELD_UTILIZATION,
							      .form = FORM_IDLE,
							      .width = 0 });
}

static void assert_fresh(struct counter_result result, double expected)
{
	assert_int_equal(result.status, ACCEL_STATUS_FRESH);
	assert_near(result.value, expected);
}

TEST(the_first_reading_seeds_a_rate)
{
	struct counter counter = { 0 };

	assert_int_equal(power(&counter, 5000000, 1000, 0).status, ACCEL_STATUS_SEEDED);
	assert_fresh(power(&counter, 55000000, 1500, 0), 100);
}

TEST(a_wrap_of_known_width_is_followed)
{
	struct counter rate = { 0 }, total = { 0 };

	power(&rate, UINT32_MAX - 49999999, 1000, 32);
	assert_fresh(power(&rate, 50000000, 2000, 32), 100);
	energy(&total, UINT32_MAX - 49999999, 1000);
	assert_fresh(energy(&total, 50000000, 2000), 4294.967296 + 50);
}

TEST(a_fall_of_unknown_width_rebases)
{
	struct counter counter = { 0 };

	/* From 22 MJ to 200 J, which has been shown as 3.69 terawatts. */
	power(&counter, UINT64_C(22000000000000), 1000, 0);
	assert_int_equal(power(&counter, 200000000, 2000, 0).status, ACCEL_STATUS_SEEDED);
	assert_fresh(power(&counter, 230000000, 3000, 0), 30);
}

TEST(a_fall_too_deep_for_a_wrap_rebases)
{
	struct counter rate = { 0 }, total = { 0 };

	power(&rate, 1000000000, 1000, 32);
	assert_int_equal(power(&rate, 5, 1100, 32).status, ACCEL_STATUS_SEEDED);
	energy(&total, 1000000000, 1000);
	assert_fresh(energy(&total, 2000000, 1100), 2);
}

TEST(a_leap_forward_rebases)
{
	struct counter counter = { 0 };

	power(&counter, 1, 1000, 0);
	assert_int_equal(power(&counter, UINT64_C(1) << 50, 2000, 0).status, ACCEL_STATUS_SEEDED);
}

TEST(too_short_an_interval_repeats_the_last_rate)
{
	struct counter counter = { 0 };

	power(&counter, 0, 1000, 0);
	assert_int_equal(power(&counter, 0, 1001, 0).status, ACCEL_STATUS_SEEDED);
	assert_fresh(power(&counter, 100000000, 2000, 0), 100);

	struct counter_result result = power(&counter, 100000000, 2002, 0);

	assert_int_equal(result.status, ACCEL_STATUS_STALE);
	assert_near(result.value, 100);
	assert_near(result.age_seconds, 0.002);
}

TEST(idle_time_is_turned_into_use)
{
	struct counter counter = { 0 };

	busy(&counter, 0, 1000);
	assert_fresh(busy(&counter, 750, 2000), 25);
	assert_fresh(busy(&counter, 851, 2100), 0);
	assert_fresh(busy(&counter, 851, 2200), 100);
}

TEST(no_sequence_gives_an_absurd_rate)
{
	struct counter counter = { 0 };
	uint64_t seed = 3, count = 0, ms = 1000;
	int fresh = 0;

	for (int i = 0; i < 100000; i++) {
		count = next_random(&seed) % 8 ? count + next_random(&seed) % 10000000
					       : next_random(&seed) >> (seed % 64);
		ms += next_random(&seed) % 200 - 5;

		struct counter_result result =
			power(&counter, count, ms, (uint8_t)(i / 1000 % 3 * 32));

		fresh += result.status == ACCEL_STATUS_FRESH;
		assert_true(result.value >= 0 && result.value <= 5000);
	}
	assert_true(fresh > 50000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_reading_seeds_a_rate),
		cmocka_unit_test(a_wrap_of_known_width_is_followed),
		cmocka_unit_test(a_fall_of_unknown_width_rebases),
		cmocka_unit_test(a_fall_too_deep_for_a_wrap_rebases),
		cmocka_unit_test(a_leap_forward_rebases),
		cmocka_unit_test(too_short_an_interval_repeats_the_last_rate),
		cmocka_unit_test(idle_time_is_turned_into_use),
		cmocka_unit_test(no_sequence_gives_an_absurd_rate),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
