/* SPDX-License-Identifier: MIT */
/* How a device's value follows from its parts. This table stands in for the library's. */
#include <math.h>

#include "model/merge.h"
#include "model/reading_store.h"
#include "sources/registry.h"
#include "unit.h"

#define SUMMED ACCEL_FIELD_PCIE_REPLAYS
#define ONLY_PARTS ACCEL_FIELD_FAN_RPM

const struct field_info field_table[FIELD_COUNT] = {
	[SUMMED] = { .index = INDEX_LINK, .total = TOTAL_SUM, .max = 100 },
	[ONLY_PARTS] = { .index = INDEX_FAN, .total = TOTAL_NONE, .max = 100 },
};

static struct accel_reading total_of(enum accel_field field, double first, double second)
{
	struct reading_store store = { 0 };
	const struct reading_set *set = &store.whole;
	struct accel_reading reading;
	struct reading_part parts[2];
	struct reading_row row = { .readings = &reading,
				   .parts = parts,
				   .fallback.status = ACCEL_STATUS_UNSUPPORTED };
	struct measurement part = {
		.field = (uint16_t)field, .partition = WHOLE_DEVICE, .label = "0", .value = first
	};

	assert_true(reading_store_add(&store, source_find("nvml"), &part));
	part.label = "1";
	part.value = second;
	assert_true(reading_store_add(&store, source_find("nvml"), &part));
	readings_merge(&row, FIELDS(field), &set, 1);
	reading_store_clear(&store);
	assert_int_equal(row.part_count, 2);
	return *reading_row_find(&row, field);
}

TEST(parts_add_up)
{
	struct accel_reading sum = total_of(SUMMED, 60, 70);

	assert_near(accel_reading_get_value(&sum), 130);
}

TEST(a_sum_that_lacks_a_part_is_unknown)
{
	assert_int_equal(total_of(SUMMED, 60, 101).status, ACCEL_STATUS_UNAVAILABLE);
	assert_int_equal(total_of(SUMMED, NAN, 60).status, ACCEL_STATUS_UNAVAILABLE);
}

TEST(a_field_with_no_total_has_only_its_parts)
{
	assert_int_equal(total_of(ONLY_PARTS, 60, 70).status, ACCEL_STATUS_UNSUPPORTED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(parts_add_up),
		cmocka_unit_test(a_sum_that_lacks_a_part_is_unknown),
		cmocka_unit_test(a_field_with_no_total_has_only_its_parts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
