/* SPDX-License-Identifier: MIT */
#include "model/device.h"
#include "unit.h"

static uint64_t health_expires_at;

/* The next inventory's device; it takes the place of the one before. */
static struct accel_device *next(struct accel_device *before, uint64_t seconds,
				 enum accel_state state, int64_t pcie_errors, int xid)
{
	struct accel_device *device = device_new(NULL, NULL);
	struct timestamp now = { (double)seconds, seconds * SECOND };

	device->state = state;
	device->number[ATTR_PCIE_ERRORS] = pcie_errors;
	assert_true(health_inherit(device, before, now));
	assert_true(!xid || health_add_event(&device->health, ACCEL_EVENT_XID, xid, now));
	health_expires_at = UINT64_MAX;
	assert_true(health_evaluate(device, now.steady, &health_expires_at));
	if (before)
		device_free(before);
	return device;
}

TEST(health_recovers_and_the_event_stays)
{
	struct accel_device *device = next(NULL, 10, ACCEL_STATE_OK, -1, 119);

	assert_int_equal(device->health.verdict, ACCEL_HEALTH_FAILED);
	assert_int_equal(health_expires_at, 310 * SECOND);
	device = next(device, 309, ACCEL_STATE_OK, -1, 0);
	assert_int_equal(device->health.verdict, ACCEL_HEALTH_FAILED);
	device = next(device, 310, ACCEL_STATE_OK, -1, 0);
	assert_int_equal(device->health.verdict, ACCEL_HEALTH_OK);
	assert_null(accel_device_get_health_reason(device, 0));
	assert_near(accel_event_get_time(accel_device_get_event(device, 0)), 10);
	device_free(device);
}

TEST(a_count_is_news_only_when_it_rises)
{
	struct accel_device *device = next(NULL, 10, ACCEL_STATE_OK, 2, 0);

	assert_int_equal(device->health.verdict, ACCEL_HEALTH_DEGRADED);
	device = next(device, 400, ACCEL_STATE_ASLEEP, -1, 0);
	assert_int_equal(device->health.verdict, ACCEL_HEALTH_UNKNOWN);
	device = next(device, 401, ACCEL_STATE_OK, 2, 0);
	assert_int_equal(device->health.verdict, ACCEL_HEALTH_OK);
	device = next(device, 402, ACCEL_STATE_OK, 3, 0);
	assert_int_equal(device->health.verdict, ACCEL_HEALTH_DEGRADED);
	assert_int_equal(device->health.event_count, 2);
	device_free(device);
}

TEST(a_storm_of_harmless_events_hides_no_grave_one)
{
	struct accel_device *device = next(NULL, 1, ACCEL_STATE_OK, -1, 95);

	for (int i = 0; i < 100; i++)
		device = next(device, 2, ACCEL_STATE_OK, -1, 13);
	assert_int_equal(device->health.verdict, ACCEL_HEALTH_FAILED);
	assert_int_equal(accel_event_get_serial(accel_device_get_event(device, MAX_EVENTS - 1)),
			 101);
	assert_null(accel_device_get_event(device, MAX_EVENTS));
	device_free(device);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(health_recovers_and_the_event_stays),
		cmocka_unit_test(a_count_is_news_only_when_it_rises),
		cmocka_unit_test(a_storm_of_harmless_events_hides_no_grave_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
