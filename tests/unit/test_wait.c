/* SPDX-License-Identifier: MIT */
/* Waiting with a limit, which only the library offers, on a directory with one device. */
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <accelctl/accelctl.h>

#include "host/host.h"

#define CARD "sys/bus/pci/devices/0000:03:00.0/"

static char root[] = "/tmp/accelctl-wait-XXXXXX";

static int set_up(void **state __attribute__((unused)))
{
	assert_non_null(mkdtemp(root));

	struct path class = path_of("%s/" CARD "class", root);

	for (char *slash = class.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(class.text, 0755);
	}
	setenv("ACCELCTL_STATE_DIR", path_of("%s/state", root).text, 1);
	setenv("ACCELCTL_MACHINE", root, 1);
	return accel_replace_file(class.text, "0x120000", 8, NULL) ||
	       symlink("../any", path_of("%s/" CARD "driver", root).text);
}

static int remove_one(const char *path, const struct stat *status __attribute__((unused)),
		      int type __attribute__((unused)), struct FTW *place __attribute__((unused)))
{
	return remove(path);
}

static int tear_down(void **state __attribute__((unused)))
{
	return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void wait_in_vain_and_then_not(unsigned flags)
{
	struct accel_context *first = accel_open(NULL, NULL), *second = accel_open(NULL, NULL);
	struct accel_request *request = accel_request_new(1);
	struct accel_job *job = accel_job_reserve(first, request, 0, NULL);
	struct accel_error *error = NULL;
	struct name_list tickets;

	assert_non_null(job);
	accel_request_set_flags(request, flags);
	assert_null(accel_job_reserve(second, request, 0.05, &error));
	assert_int_equal(accel_error_get_code(error), ACCEL_ERROR_UNMET);
	assert_non_null(strstr(accel_error_get_message(error), "0: leased by another job"));
	assert_int_equal(dir_list_names(NO_HANDLE, path_of("%s/state/leases", root).text, "ticket-",
					&tickets),
			 0);
	assert_int_equal(tickets.count, 0);
	accel_job_free(job);

	/* It picks once, however short the limit. */
	job = accel_job_reserve(second, request, 1e-9, NULL);
	assert_non_null(job);
	accel_job_free(job);
	accel_error_free(error);
	accel_request_free(request);
	accel_close(first);
	accel_close(second);
}

TEST(a_wait_that_runs_out_says_why_and_leaves_no_ticket)
{
	wait_in_vain_and_then_not(0);
}

TEST(the_same_if_the_device_was_not_opened)
{
	wait_in_vain_and_then_not(ACCEL_REQUEST_OWNS_CONTEXT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_wait_that_runs_out_says_why_and_leaves_no_ticket),
		cmocka_unit_test(the_same_if_the_device_was_not_opened),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
