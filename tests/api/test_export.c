/* SPDX-License-Identifier: MIT */
/* Exports through the API, on a machine of three GPUs whose second is partitioned by MIG. */
#include <accelctl/accelctl.h>
#include <string.h>

#include "../unit/unit.h"

static int open_machine(void **context)
{
	struct accel_config *config = accel_config_new();

	accel_config_set_sources(config, "kernel,nvml", NULL);
	*context = accel_open(config, NULL);
	accel_config_free(config);
	return !*context;
}

static int close_machine(void **context)
{
	accel_close(*context);
	return 0;
}

static void the_order_is_that_of_the_lines(void **context)
{
	struct accel_export_options *options = accel_export_options_new(ACCEL_CONSUMER_GRES, NULL);
	struct accel_export *result = accel_export_make(*context, NULL, options, NULL);
	struct accel_selection *order = accel_export_gres_order(*context, NULL, NULL);
	const char *line = accel_export_get_text(result);

	assert_int_equal(accel_selection_get_device_count(order), 4);
	assert_int_equal(accel_device_get_index(accel_selection_get_device(order, 1)), 2);
	for (size_t i = 0; i < 4; i++) {
		const struct accel_device *device = accel_selection_get_device(order, i);
		const char *node =
			accel_device_get_node(device, accel_device_get_parent(device) ? 2 : 0);

		line = strstr(line + 1, "\nName=gpu");
		assert_in_range(strstr(line, node) - line, 1, strcspn(line + 1, "\n"));
	}
	assert_non_null(strstr(accel_export_get_note(result, 0), "Cores="));
	assert_null(accel_export_get_note(result, 1));
	accel_selection_free(order);
	accel_export_free(result);
	accel_export_options_free(options);
}

static void a_refused_kind_changes_nothing(void **context)
{
	struct accel_export_options *options = accel_export_options_new(ACCEL_CONSUMER_CDI, NULL);
	struct accel_error *error = NULL;

	assert_int_equal(accel_export_options_set_kind(options, "example.com/gpu", NULL), 0);
	assert_int_equal(accel_export_options_set_kind(options, "gpu", &error), -1);
	assert_int_equal(accel_error_get_code(error), ACCEL_ERROR_INVALID);

	struct accel_export *result = accel_export_make(*context, NULL, options, NULL);

	assert_non_null(strstr(accel_export_get_text(result), "\"example.com/gpu\""));
	assert_null(accel_export_options_new((enum accel_consumer)99, NULL));
	accel_export_free(result);
	accel_export_options_free(options);
	accel_error_free(error);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_order_is_that_of_the_lines),
		cmocka_unit_test(a_refused_kind_changes_nothing),
	};

	return cmocka_run_group_tests(tests, open_machine, close_machine);
}
