/* SPDX-License-Identifier: MIT */
/*
 * <accelctl/cuda.h>. Of the eight GPUs, CUDA shows 6 down to 0; 0 to 3 are connected, and 4 to 7;
 * the context of 3 does not start.
 */
#include <accelctl/accelctl.h>
#include <accelctl/cuda.h>
#include <dlfcn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../unit/unit.h"

static struct accel_inventory *inventory;
static struct accel_cuda *cuda;

static const struct accel_device *gpu(size_t index)
{
	return accel_inventory_get_device(inventory, index);
}

static int set_up(void **state)
{
	struct accel_context *context = accel_open(NULL, NULL);

	(void)state;
	inventory = accel_list(context, NULL);
	accel_close(context);
	cuda = accel_cuda_open(NULL);
	return !inventory || !cuda;
}

static int tear_down(void **state)
{
	(void)state;
	accel_cuda_close(cuda);
	accel_inventory_free(inventory);
	return 0;
}

static void *driver_function(const char *name)
{
	return dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
}

/* Asks the driver itself: to disable what is not enabled is its error 705. */
static bool was_enabled(size_t from, size_t to)
{
	int (*push)(void *), (*pop)(void **), (*disable)(void *);
	void *popped;

	*(void **)&push = driver_function("cuCtxPushCurrent_v2");
	*(void **)&pop = driver_function("cuCtxPopCurrent_v2");
	*(void **)&disable = driver_function("cuCtxDisablePeerAccess");
	assert_int_not_equal(pop(&popped), 0);
	assert_int_equal(push(accel_cuda_get_primary_context(cuda, gpu(from), NULL)), 0);

	int result = disable(accel_cuda_get_primary_context(cuda, gpu(to), NULL));

	pop(&popped);
	return result == 0;
}

static void assert_refused(size_t from, size_t to, enum accel_error_code code, int device,
			   const char *operation, const char *words)
{
	struct accel_error *error = NULL;

	assert_int_equal(accel_cuda_enable_peer_access(cuda, gpu(from), gpu(to), &error), -1);
	assert_int_equal(accel_error_get_code(error), code);
	assert_int_equal(accel_error_get_device_index(error), device);
	assert_string_equal(accel_error_get_source(error), "cuda");
	assert_string_equal(accel_error_get_operation(error), operation);
	assert_non_null(
		strstr(accel_error_get_message(error), "cannot enable peer access from 0000:"));
	assert_non_null(strstr(accel_error_get_message(error), words));
	accel_error_free(error);
}

TEST(devices_are_found_by_identity_and_not_by_index)
{
	assert_int_equal(accel_cuda_get_ordinal(cuda, gpu(6), NULL), 0);
	assert_int_equal(accel_cuda_get_ordinal(cuda, gpu(0), NULL), 6);
	assert_int_equal(accel_cuda_get_ordinal(cuda, gpu(7), NULL), -1);
}

TEST(a_primary_context_is_retained_once)
{
	struct CUctx_st *context = accel_cuda_get_primary_context(cuda, gpu(0), NULL);

	assert_non_null(context);
	assert_ptr_equal(accel_cuda_get_primary_context(cuda, gpu(0), NULL), context);
	assert_ptr_not_equal(accel_cuda_get_primary_context(cuda, gpu(1), NULL), context);
}

TEST(access_goes_one_way_and_may_be_asked_for_twice)
{
	for (int i = 0; i < 2; i++)
		assert_int_equal(accel_cuda_enable_peer_access(cuda, gpu(0), gpu(1), NULL), 0);
	assert_false(was_enabled(1, 0));
	assert_true(was_enabled(0, 1));

	assert_int_equal(accel_cuda_enable_peer_access(cuda, gpu(1), gpu(2), NULL), 0);
	for (int i = 0; i < 2; i++)
		assert_int_equal(accel_cuda_disable_peer_access(cuda, gpu(1), gpu(2), NULL), 0);
	assert_false(was_enabled(1, 2));
}

TEST(a_device_reaches_itself)
{
	assert_int_equal(accel_cuda_enable_peer_access(cuda, gpu(5), gpu(5), NULL), 0);
	assert_int_equal(accel_cuda_disable_peer_access(cuda, gpu(5), gpu(5), NULL), 0);
}

TEST(three_failures_are_three_errors)
{
	assert_refused(4, 0, ACCEL_ERROR_PEER_UNSUPPORTED, 4, "cuDeviceCanAccessPeer",
		       "unsupported");
	assert_refused(4, 7, ACCEL_ERROR_NOT_VISIBLE, 7, "cuDeviceGet",
		       "cuda:6 (0000:1a:00.0 GPU-a000");
	assert_refused(0, 3, ACCEL_ERROR_CONTEXT, 3, "cuDevicePrimaryCtxRetain", "(46)");
}

TEST(a_forked_child_is_refused)
{
	pid_t child = fork();
	int status;

	if (!child) {
		struct accel_error *error = NULL;

		_exit(accel_cuda_get_primary_context(cuda, gpu(0), &error) ||
		      accel_error_get_code(error) != ACCEL_ERROR_FORKED);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(devices_are_found_by_identity_and_not_by_index),
		cmocka_unit_test(a_primary_context_is_retained_once),
		cmocka_unit_test(access_goes_one_way_and_may_be_asked_for_twice),
		cmocka_unit_test(a_device_reaches_itself),
		cmocka_unit_test(three_failures_are_three_errors),
		cmocka_unit_test(a_forked_child_is_refused),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
