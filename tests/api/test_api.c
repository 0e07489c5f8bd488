/* SPDX-License-Identifier: MIT */
/*
 * The public API, through the shared library. ACCELCTL_MACHINE has eight GPUs that the fake knows.
 */
#include <accelctl/accelctl.h>
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../unit/unit.h"
#include "descriptors.h"

static struct accel_context *open_with(enum accel_isolation isolation)
{
	struct accel_config *config = accel_config_new();

	accel_config_set_sources(config, "kernel,nvml", NULL);
	accel_config_set_isolation(config, isolation, NULL);

	struct accel_context *context = accel_open(config, NULL);

	accel_config_free(config);
	return context;
}

static bool samples_well(struct accel_context *context)
{
	struct accel_sample *sample = accel_sample(context, NULL, NULL);
	const struct accel_device *last =
		sample ? accel_inventory_get_device(accel_sample_get_inventory(sample), 7) : NULL;
	bool well = last && accel_sample_get_value(sample, last, ACCEL_FIELD_UTILIZATION) == 47 &&
		    !accel_sample_get_problem_count(sample);

	accel_sample_free(sample);
	return well;
}

TEST(no_vendor_code_enters_the_callers_process)
{
	struct accel_context *context = open_with(ACCEL_ISOLATE_LIBRARIES);

	assert_true(samples_well(context));
	assert_null(dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_NOLOAD));
	accel_close(context);
}

TEST(results_outlive_their_context)
{
	struct accel_context *context = open_with(ACCEL_ISOLATE_LIBRARIES);
	struct accel_inventory *inventory = accel_list(context, NULL);
	struct accel_selection *selection = accel_inventory_select(inventory, "3", NULL);
	struct accel_sample *sample = accel_sample(context, NULL, NULL);

	accel_close(context);
	accel_inventory_free(inventory);

	const struct accel_device *device = accel_selection_get_device(selection, 0);

	assert_string_equal(accel_device_get_pci_address(device), "0000:4a:00.0");
	assert_near(accel_sample_get_value(sample, device, ACCEL_FIELD_POWER), 95.5);
	assert_null(accel_selection_get_device(selection, 1));
	accel_selection_free(selection);
	accel_sample_free(sample);
}

TEST(what_a_query_leaves_out_is_unknown_and_not_zero)
{
	struct accel_context *context = open_with(ACCEL_ISOLATE_LIBRARIES);
	struct accel_inventory *inventory = accel_list(context, NULL);
	const struct accel_device *chosen = accel_inventory_get_device(inventory, 2);
	struct accel_query *query = accel_query_new();

	assert_int_equal(accel_query_add_field(query, ACCEL_FIELD_TEMPERATURE, NULL), 0);
	assert_int_equal(accel_query_add_field(query, (enum accel_field)999, NULL), -1);
	assert_int_equal(accel_query_add_device(query, chosen, NULL), 0);

	struct accel_sample *sample = accel_sample(context, query, NULL);

	assert_near(accel_sample_get_value(sample, chosen, ACCEL_FIELD_TEMPERATURE), 34);
	assert_true(isnan(accel_sample_get_value(sample, chosen, ACCEL_FIELD_POWER)));
	assert_true(isnan(accel_sample_get_value(sample, chosen, (enum accel_field)999)));
	assert_true(isnan(accel_sample_get_value(sample, accel_inventory_get_device(inventory, 0),
						 ACCEL_FIELD_TEMPERATURE)));
	accel_sample_free(sample);
	accel_query_free(query);
	accel_inventory_free(inventory);
	accel_close(context);
}

TEST(errors_are_structured)
{
	struct accel_config *config = accel_config_new();
	struct accel_error *error = NULL;

	assert_int_equal(accel_config_set_timeout(config, NAN, NULL), -1);
	assert_int_equal(accel_config_set_machine(config, "/no/such/machine", &error), 0);
	assert_null(error);
	assert_null(accel_open(config, &error));
	assert_int_equal(accel_error_get_code(error), ACCEL_ERROR_MACHINE);
	assert_int_equal(accel_error_get_native_code(error), ENOENT);
	assert_int_equal(accel_error_get_device_index(error), -1);
	assert_non_null(strstr(accel_error_get_message(error), "/no/such/machine"));
	accel_error_free(error);
	accel_config_free(config);
}

static void *use_heavily(void *context)
{
	for (int i = 0; i < 50; i++) {
		accel_inventory_free(i % 10 ? NULL : accel_list(context, NULL));
		if (!samples_well(context))
			return NULL;
	}
	return context;
}

TEST(threads_share_a_context)
{
	struct accel_context *context = open_with(ACCEL_ISOLATE_ALL);
	pthread_t threads[4];

	for (size_t i = 0; i < 4; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, use_heavily, context), 0);
	for (size_t i = 0; i < 4; i++) {
		void *result;

		pthread_join(threads[i], &result);
		assert_non_null(result);
	}
	accel_close(context);
}

static int act_as_forked_child(struct accel_context *inherited)
{
	struct accel_error *error = NULL;
	bool refused = !accel_sample(inherited, NULL, &error) &&
		       accel_error_get_code(error) == ACCEL_ERROR_FORKED;

	accel_error_free(error);
	accel_close(inherited);

	struct accel_context *own = open_with(ACCEL_ISOLATE_LIBRARIES);
	bool works = samples_well(own);

	accel_close(own);
	return !(refused && works);
}

TEST(a_forked_child_is_told_so_and_leaves_the_parent_alone)
{
	struct accel_context *context = open_with(ACCEL_ISOLATE_ALL);
	int status;

	assert_true(samples_well(context));

	pid_t child = fork();

	if (!child)
		_exit(act_as_forked_child(context));
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
	assert_true(samples_well(context));
	accel_close(context);
}

TEST(nothing_is_left_whether_or_not_sigchld_is_ignored)
{
	for (int ignored = 1; ignored >= 0; ignored--) {
		int before = count_descriptors();
		struct accel_context *context = open_with(ACCEL_ISOLATE_ALL);

		signal(SIGCHLD, ignored ? SIG_IGN : SIG_DFL);
		assert_true(samples_well(context));
		accel_close(context);
		assert_int_equal(count_descriptors(), before);
		assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
	}
}

/* Last, since the library stays loaded. */
TEST(a_job_whose_start_failed_is_not_started_again)
{
	struct accel_config *config = accel_config_new();
	struct accel_request *request = accel_request_new(1);
	struct accel_error *first = NULL, *second = NULL;

	accel_config_set_machine(config, "demo:h100", NULL);

	struct accel_context *context = accel_open(config, NULL);
	struct accel_job *job = accel_job_reserve(context, request, 0, NULL);

	assert_int_equal(accel_job_start(job, NULL, getpid(), false, &first), -1);
	assert_int_equal(accel_error_get_code(first), ACCEL_ERROR_UNMET);
	assert_int_equal(accel_job_start(job, NULL, getpid(), false, &second), -1);
	assert_int_equal(accel_error_get_code(second), ACCEL_ERROR_INVALID);
	accel_error_free(first);
	accel_error_free(second);
	accel_job_free(job);
	accel_close(context);
	accel_request_free(request);
	accel_config_free(config);
}

TEST(in_process_mode_starts_no_worker_and_never_unloads)
{
	struct accel_context *context = open_with(ACCEL_ISOLATE_NONE);

	assert_true(samples_well(context));
	assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
	accel_close(context);
	assert_non_null(dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_NOLOAD));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_vendor_code_enters_the_callers_process),
		cmocka_unit_test(results_outlive_their_context),
		cmocka_unit_test(what_a_query_leaves_out_is_unknown_and_not_zero),
		cmocka_unit_test(errors_are_structured),
		cmocka_unit_test(threads_share_a_context),
		cmocka_unit_test(a_forked_child_is_told_so_and_leaves_the_parent_alone),
		cmocka_unit_test(nothing_is_left_whether_or_not_sigchld_is_ignored),
		cmocka_unit_test(a_job_whose_start_failed_is_not_started_again),
		cmocka_unit_test(in_process_mode_starts_no_worker_and_never_unloads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
