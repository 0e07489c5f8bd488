/* SPDX-License-Identifier: MIT */
#include "model/reading.h"
#include "unit.h"

static struct reading_set kernel, library;
static struct accel_reading merged[FIELD_COUNT];

static void give(struct reading_set *set, enum accel_field field, enum accel_status status,
		 double value)
{
	set->given |= FIELD_BIT(field);
	set->of[field] = (struct accel_reading){ value, 0, (uint8_t)status,
						 set == &kernel ? SOURCE_DRIVERS : SOURCE_NVML };
}

static void merge(void)
{
	const struct reading_set *sets[] = { &kernel, &library };

	readings_merge(merged, field_set_default(), sets, 2,
		       (struct accel_reading){ .status = ACCEL_STATUS_UNSUPPORTED,
					       .source_id = SOURCE_NONE });
	kernel.given = library.given = 0;
}

TEST(a_library_outranks_the_kernel_except_for_fans)
{
	give(&kernel, ACCEL_FIELD_POWER, ACCEL_STATUS_FRESH, 1);
	give(&library, ACCEL_FIELD_POWER, ACCEL_STATUS_FRESH, 2);
	give(&kernel, ACCEL_FIELD_FAN_RPM, ACCEL_STATUS_FRESH, 1);
	give(&library, ACCEL_FIELD_FAN_RPM, ACCEL_STATUS_FRESH, 2);
	merge();
	assert_near(merged[ACCEL_FIELD_POWER].value, 2);
	assert_near(merged[ACCEL_FIELD_FAN_RPM].value, 1);
	assert_int_equal(merged[ACCEL_FIELD_CLOCK].status, ACCEL_STATUS_UNSUPPORTED);
}

TEST(the_kernel_counts_energy_better_than_level_zero)
{
	static const enum accel_field fields[] = { ACCEL_FIELD_ENERGY, ACCEL_FIELD_POWER,
						   ACCEL_FIELD_CLOCK };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		give(&kernel, fields[i], ACCEL_STATUS_FRESH, 1);
		give(&library, fields[i], ACCEL_STATUS_FRESH, 2);
		library.of[fields[i]].source_id = SOURCE_LEVEL_ZERO;
	}
	merge();
	assert_near(merged[ACCEL_FIELD_ENERGY].value, 1);
	assert_near(merged[ACCEL_FIELD_POWER].value, 1);
	assert_near(merged[ACCEL_FIELD_CLOCK].value, 2);
}

TEST(nothing_displaces_a_fresh_value_but_another)
{
	for (enum accel_status status = ACCEL_STATUS_SEEDED; accel_status_name(status); status++) {
		give(&kernel, ACCEL_FIELD_POWER, ACCEL_STATUS_FRESH, 1);
		give(&library, ACCEL_FIELD_POWER, status, 2);
		merge();
		assert_near(accel_reading_get_value(&merged[ACCEL_FIELD_POWER]), 1);
	}
}

TEST(used_and_total_memory_come_from_one_source)
{
	give(&kernel, ACCEL_FIELD_MEMORY_USED, ACCEL_STATUS_FRESH, 10);
	give(&kernel, ACCEL_FIELD_MEMORY_TOTAL, ACCEL_STATUS_FRESH, 100);
	give(&library, ACCEL_FIELD_MEMORY_TOTAL, ACCEL_STATUS_FRESH, 90);
	merge();
	assert_near(accel_reading_get_value(&merged[ACCEL_FIELD_MEMORY_USED]), 10);
	assert_near(accel_reading_get_value(&merged[ACCEL_FIELD_MEMORY_TOTAL]), 100);
}

TEST(use_above_the_total_is_not_believed)
{
	give(&kernel, ACCEL_FIELD_MEMORY_USED, ACCEL_STATUS_FRESH, 101);
	give(&kernel, ACCEL_FIELD_MEMORY_TOTAL, ACCEL_STATUS_FRESH, 100);
	merge();
	assert_int_equal(merged[ACCEL_FIELD_MEMORY_USED].status, ACCEL_STATUS_UNAVAILABLE);
	assert_near(accel_reading_get_value(&merged[ACCEL_FIELD_MEMORY_TOTAL]), 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_library_outranks_the_kernel_except_for_fans),
		cmocka_unit_test(the_kernel_counts_energy_better_than_level_zero),
		cmocka_unit_test(nothing_displaces_a_fresh_value_but_another),
		cmocka_unit_test(used_and_total_memory_come_from_one_source),
		cmocka_unit_test(use_above_the_total_is_not_believed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
