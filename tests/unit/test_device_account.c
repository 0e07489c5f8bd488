/* SPDX-License-Identifier: MIT */
/* An account's arithmetic, against the true integral of scripted curves. */
#include <math.h>
#include <string.h>

#include "job/record.h"
#include "model/counter.h"
#include "unit.h"

#define STEP 1000000
#define STEPS 600

typedef double curve_fn(double seconds);

static double ramp(double seconds)
{
	return 50 + seconds;
}

static double sawtooth(double seconds)
{
	return 100 + 15 * (seconds - 37.3 * (double)(int)(seconds / 37.3));
}

static double bursts(double seconds)
{
	return (int)(seconds / 23.7) % 2 ? 650 : 90;
}

static curve_fn *const curves[] = { ramp, sawtooth, bursts };

static double true_joules(curve_fn *curve, int second)
{
	double sum = 0;

	for (int slice = 0; slice < 1000; slice++)
		sum += curve(second + (slice + 0.5) / 1000) / 1000;
	return sum;
}

static struct device_account_readings reading(double joules, double watts)
{
	return (struct device_account_readings){
		.joules = joules,
		.watts = watts,
		.percent = NAN,
		.bytes = NAN,
		.throttle_reasons = NAN,
		.counter_source = 2,
	};
}

/* Readings that come so long after the last, all within the account's time. */
static void add(struct accel_tab *account, const struct device_account_readings *readings,
		int64_t microseconds)
{
	struct device_account_readings timed = *readings;

	timed.time = timed.last_time = microseconds ? account->read_at + microseconds : 0;
	device_account_add(account, &timed, (struct window){ .end = INT64_MAX });
}

static double figure(const struct accel_tab *account, enum accel_figure which)
{
	return accel_tab_get_figure(account, which);
}

enum script {
	POWER_ALONE,
	COUNTER_ALONE,
	WRAPS,	/* in 32 bits, as RDNA 2's does every 65 kJ */
	RESETS, /* and takes that step's power with it, as Intel's does */
	FROZEN,
	SCRIPTS
};

static void follow(curve_fn *curve, enum script script)
{
	struct counter counter = { 0 };
	struct accel_tab account;
	double truth = 0, since_reset = 123456;

	device_account_init(&account);
	for (int second = 0; second <= STEPS; second++) {
		bool resets = script == RESETS && second % 97 == 96;
		double step = second ? true_joules(curve, second - 1) : 0;

		truth += step;
		since_reset = resets ? step / 3 : since_reset + step;

		struct measurement raw = { .field = ACCEL_FIELD_ENERGY,
					   .form = FORM_TOTAL,
					   .value = 1.0 / 65536,
					   .width = 32,
					   .time_ns = (uint64_t)(second + 1) * SECOND,
					   .count = (uint64_t)(since_reset * 65536) & UINT32_MAX };
		double joules = script == POWER_ALONE ? NAN
				: script == FROZEN    ? 5000
				: script == WRAPS     ? counter_update(&counter, &raw).value
						      : since_reset;
		struct device_account_readings now = reading(
			joules,
			script == COUNTER_ALONE || script == WRAPS || resets ? NAN : curve(second));

		add(&account, &now, second ? STEP : 0);
	}
	assert_true(truth > 2 * 65536 &&
		    fabs(figure(&account, ACCEL_FIGURE_ENERGY) / truth - 1) < 0.01);
	assert_near(figure(&account, ACCEL_FIGURE_ENERGY_GAP), 0);
	assert_string_equal(accel_tab_get_energy_method(&account),
			    script == POWER_ALONE || script == FROZEN ? "integrated" : "counter");
}

TEST(energy_is_within_one_percent)
{
	for (size_t i = 0; i < ARRAY_SIZE(curves); i++)
		for (enum script script = 0; script < SCRIPTS; script++)
			follow(curves[i], script);
}

static struct accel_tab device_account_of(const double (*readings)[2], size_t count)
{
	struct accel_tab account;

	device_account_init(&account);
	for (size_t i = 0; i < count; i++) {
		struct device_account_readings now = reading(readings[i][0], readings[i][1]);

		add(&account, &now, i ? STEP : 0);
	}
	return account;
}

TEST(a_gap_is_stated_unless_a_counter_bridges_it)
{
	struct accel_tab power = device_account_of(
		(const double[][2]){ { NAN, 100 }, { NAN, 200 }, { NAN, NAN }, { NAN, 200 } }, 4);
	struct accel_tab bridged = device_account_of(
		(const double[][2]){ { 1000, NAN }, { NAN, NAN }, { NAN, NAN }, { 1700, NAN } }, 4);
	struct accel_tab leapt = device_account_of(
		(const double[][2]){
			{ 1000, NAN }, { 1100, NAN }, { 9e9, NAN }, { 9e9 + 50, NAN } },
		4);
	struct accel_tab nothing =
		device_account_of((const double[][2]){ { 7, NAN }, { 7, NAN } }, 2);

	assert_near(figure(&power, ACCEL_FIGURE_ENERGY), 150);
	assert_near(figure(&power, ACCEL_FIGURE_ENERGY_GAP), 2);
	assert_near(figure(&bridged, ACCEL_FIGURE_ENERGY), 700);
	assert_near(figure(&bridged, ACCEL_FIGURE_ENERGY_GAP), 0);
	assert_near(figure(&leapt, ACCEL_FIGURE_ENERGY), 150);
	assert_near(figure(&leapt, ACCEL_FIGURE_ENERGY_GAP), 1);
	assert_null(accel_tab_get_energy_method(&nothing));
	for (enum accel_figure each = 0; accel_figure_name(each); each++)
		assert_true(isnan(figure(&nothing, each)) ==
			    !strstr(accel_figure_name(each), "gap"));
}

TEST(means_leave_out_the_mark_and_the_gaps)
{
	static const double percents[] = { 100, 0, 60, NAN, 30 };
	struct accel_tab account;

	device_account_init(&account);
	for (size_t i = 0; i < ARRAY_SIZE(percents); i++)
		add(&account,
		    &(struct device_account_readings){
			    .joules = NAN,
			    .watts = NAN,
			    .percent = percents[i],
			    .bytes = percents[i],
			    .throttle_reasons =
				    i == 2 ? ACCEL_THROTTLE_THERMAL : ACCEL_THROTTLE_CLOCK_SETTING,
		    },
		    (int64_t)i * STEP);
	device_account_add_own(&account, 90, 500, 1, STEP);
	assert_near(figure(&account, ACCEL_FIGURE_UTILIZATION_MEAN), 34.286);
	assert_near(figure(&account, ACCEL_FIGURE_UTILIZATION_PEAK), 60);
	assert_near(figure(&account, ACCEL_FIGURE_UTILIZATION_GAP), 3);
	assert_near(figure(&account, ACCEL_FIGURE_IDLE), 1);
	assert_near(figure(&account, ACCEL_FIGURE_THROTTLED), 2);
	assert_near(figure(&account, ACCEL_FIGURE_OWN_UTILIZATION_MEAN), 34.286);
	assert_near(figure(&account, ACCEL_FIGURE_OWN_MEMORY_PEAK), 60);
	assert_int_equal(accel_tab_get_shared(&account), 1);
}

/* A device that draws 700 W at 100% from 10 s to 11 s, and 100 W at 0% otherwise. */
static void read_at(struct accel_tab *account, double seconds, bool has_counter, bool has_power)
{
	bool works = seconds > 10 && seconds <= 11;
	double worked = seconds > 11 ? 1 : works * (seconds - 10);
	struct device_account_readings now =
		reading(has_counter ? 100 * seconds + 600 * worked : NAN,
			has_power ? 100.0 + 600 * works : NAN);

	now.percent = 100 * works;
	now.bytes = works ? 5 : 9;
	now.time = now.last_time = (int64_t)(seconds * STEP + 0.5);
	device_account_add(
		account, &now,
		(struct window){ .start = 10 * STEP, .end = 11 * STEP, .has_ended = true });
}

TEST(a_counter_gives_the_windows_energy_whenever_it_is_read)
{
	static const double times[][4] = {
		{ 10, 10.5, 11 }, { 9.3, 10.4, 11.7 }, { 2, 23 }, { 9, 10.1, 14, 19 }, { 7, 8, 12 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		struct accel_tab account;

		device_account_init(&account);
		for (size_t k = 0; k < 4 && times[i][k] > 0; k++)
			read_at(&account, times[i][k], true, true);
		assert_near(figure(&account, ACCEL_FIGURE_ENERGY), 700);
		assert_near(figure(&account, ACCEL_FIGURE_ENERGY_GAP), 0);
	}
}

TEST(a_reading_that_is_missing_at_the_end_is_a_gap_until_the_counter_answers)
{
	struct accel_tab account;

	device_account_init(&account);
	read_at(&account, 9, true, true);
	read_at(&account, 10.5, true, true);
	read_at(&account, 16, false, false);
	assert_near(figure(&account, ACCEL_FIGURE_ENERGY), 350);
	assert_near(figure(&account, ACCEL_FIGURE_ENERGY_GAP), 0.5);
	read_at(&account, 20, true, true);
	assert_near(figure(&account, ACCEL_FIGURE_ENERGY), 700);
	assert_near(figure(&account, ACCEL_FIGURE_ENERGY_GAP), 0);
}

TEST(with_no_power_a_rise_is_shared_out_by_time)
{
	struct accel_tab account;

	device_account_init(&account);
	read_at(&account, 9.5, true, false);
	read_at(&account, 11.5, true, false);
	assert_near(figure(&account, ACCEL_FIGURE_ENERGY), 400);
}

TEST(a_late_reading_says_nothing_of_the_work)
{
	struct accel_tab seen, missed;

	device_account_init(&seen);
	read_at(&seen, 9, true, true);
	read_at(&seen, 10.25, true, true);
	read_at(&seen, 12, true, true);
	assert_near(figure(&seen, ACCEL_FIGURE_UTILIZATION_MEAN), 100);
	assert_near(figure(&seen, ACCEL_FIGURE_UTILIZATION_GAP), 0.75);
	assert_near(figure(&seen, ACCEL_FIGURE_IDLE), 0);
	assert_near(figure(&seen, ACCEL_FIGURE_MEMORY_PEAK), 5);

	device_account_init(&missed);
	read_at(&missed, 9, false, true);
	read_at(&missed, 12, false, true);
	for (enum accel_figure each = 0; accel_figure_name(each); each++)
		if (strstr(accel_figure_name(each), "gap"))
			assert_near(figure(&missed, each), 1);
		else
			assert_true(isnan(figure(&missed, each)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(energy_is_within_one_percent),
		cmocka_unit_test(a_gap_is_stated_unless_a_counter_bridges_it),
		cmocka_unit_test(means_leave_out_the_mark_and_the_gaps),
		cmocka_unit_test(a_counter_gives_the_windows_energy_whenever_it_is_read),
		cmocka_unit_test(
			a_reading_that_is_missing_at_the_end_is_a_gap_until_the_counter_answers),
		cmocka_unit_test(with_no_power_a_rise_is_shared_out_by_time),
		cmocka_unit_test(a_late_reading_says_nothing_of_the_work),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
