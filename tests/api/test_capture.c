/* SPDX-License-Identifier: MIT */
/* Both ways to write a capture. It runs in an empty directory. */
#include <accelctl/accelctl.h>
#include <errno.h>
#include <unistd.h>

#include "../unit/unit.h"

static int begin(void **capture)
{
	*capture = accel_capture_begin(NULL, NULL);
	return !*capture;
}

static int end(void **capture)
{
	accel_capture_free(*capture);
	unlink("capture");
	return 0;
}

static void take(struct accel_capture *capture, int readings)
{
	while (readings--) {
		struct accel_sample *sample = accel_capture_read(capture, NULL);

		assert_non_null(sample);
		accel_sample_free(sample);
	}
}

static bool opens_cut_short(void)
{
	struct accel_config *config = accel_config_new();

	accel_config_set_machine(config, "capture", NULL);

	struct accel_context *context = accel_open(config, NULL);

	assert_non_null(context);

	bool is_cut_short = accel_context_is_cut_short(context);

	accel_close(context);
	accel_config_free(config);
	return is_cut_short;
}

static void assert_error(struct accel_error **error, enum accel_error_code code)
{
	assert_non_null(*error);
	assert_int_equal(accel_error_get_code(*error), code);
	accel_error_free(*error);
	*error = NULL;
}

static void a_failed_save_loses_nothing(void **capture)
{
	take(*capture, 2);
	assert_int_equal(accel_capture_save(*capture, "/dev/full", true, NULL), -1);
	assert_int_equal(accel_capture_save(*capture, "capture", false, NULL), 2);
	take(*capture, 1);
	assert_int_equal(accel_capture_save(*capture, "capture", true, NULL), 3);
	assert_false(opens_cut_short());
}

static void an_output_opens_after_each_reading(void **capture)
{
	take(*capture, 2);
	assert_int_equal(accel_capture_set_output(*capture, "capture", true, NULL), 0);
	assert_int_equal(access("capture", F_OK), -1);
	take(*capture, 1);
	assert_true(opens_cut_short());
	assert_int_equal(accel_capture_finish(*capture, false, NULL), 3);
	assert_false(opens_cut_short());
	assert_int_equal(accel_capture_finish(*capture, true, NULL), 3);
	assert_false(opens_cut_short());
}

static void an_output_may_have_no_reading(void **capture)
{
	assert_int_equal(accel_capture_set_output(*capture, "capture", true, NULL), 0);
	assert_int_equal(accel_capture_finish(*capture, true, NULL), 0);
	assert_true(opens_cut_short());
}

static void the_two_ways_do_not_mix(void **capture)
{
	struct accel_error *error = NULL;

	assert_int_equal(accel_capture_finish(*capture, false, &error), -1);
	assert_error(&error, ACCEL_ERROR_INVALID);
	assert_int_equal(accel_capture_set_output(*capture, "capture", true, NULL), 0);
	assert_int_equal(accel_capture_set_output(*capture, "other", true, &error), -1);
	assert_error(&error, ACCEL_ERROR_INVALID);
	assert_int_equal(accel_capture_save(*capture, "other", true, &error), -1);
	assert_error(&error, ACCEL_ERROR_INVALID);
}

static void no_reading_follows_a_failed_write(void **capture)
{
	struct accel_error *error = NULL;

	assert_int_equal(accel_capture_set_output(*capture, "/dev/full", true, NULL), 0);
	assert_null(accel_capture_read(*capture, &error));
	assert_int_equal(accel_error_get_native_code(error), ENOSPC);
	assert_error(&error, ACCEL_ERROR_SYSTEM);
	assert_null(accel_capture_read(*capture, &error));
	assert_error(&error, ACCEL_ERROR_INVALID);
	assert_int_equal(accel_capture_finish(*capture, true, NULL), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_failed_save_loses_nothing, begin, end),
		cmocka_unit_test_setup_teardown(an_output_opens_after_each_reading, begin, end),
		cmocka_unit_test_setup_teardown(an_output_may_have_no_reading, begin, end),
		cmocka_unit_test_setup_teardown(the_two_ways_do_not_mix, begin, end),
		cmocka_unit_test_setup_teardown(no_reading_follows_a_failed_write, begin, end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
