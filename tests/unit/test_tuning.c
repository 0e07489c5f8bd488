/* SPDX-License-Identifier: MIT */
/* Changes that have an owner, on a directory with one Radeon. */
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <accelctl/accelctl.h>

#include "host/state_dir.h"
#include "tuning/tuning.h"

#define CARD "sys/bus/pci/devices/0000:03:00.0/"

static char root[] = "/tmp/accelctl-tuning-XXXXXX";
static struct accel_context *context;

static void put(const char *name, const char *text)
{
	struct path path = path_of("%s/%s", root, name);

	for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path.text, 0755);
	}
	assert_int_equal(accel_replace_file(path.text, text, strlen(text), NULL), 0);
}

static int set_up(void **state __attribute__((unused)))
{
	struct accel_config *config = accel_config_new();

	assert_non_null(mkdtemp(root));
	put(CARD "vendor", "0x1002");
	put(CARD "device", "0x73bf");
	put(CARD "class", "0x030000");
	put(CARD "hwmon/hwmon0/power1_cap", "240000000");
	assert_int_equal(symlink("../../drivers/amdgpu", path_of("%s/" CARD "driver", root).text),
			 0);
	setenv("ACCELCTL_STATE_DIR", path_of("%s/state", root).text, 1);
	accel_config_set_machine(config, root, NULL);
	context = accel_open(config, NULL);
	accel_config_free(config);
	return !context;
}

static int remove_one(const char *path, const struct stat *status __attribute__((unused)),
		      int type __attribute__((unused)), struct FTW *place __attribute__((unused)))
{
	return remove(path);
}

static int tear_down(void **state __attribute__((unused)))
{
	accel_close(context);
	return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static int limit_to(double watts, const char *owner)
{
	struct accel_tuning *tuning = accel_tuning_plan(context, NULL, NULL, watts, NULL);

	assert_non_null(tuning);

	int result = tuning_apply_for(context, tuning, owner, NULL);

	accel_tuning_free(tuning);
	return result;
}

static void assert_limit(double watts)
{
	struct accel_clocks *clocks = accel_clocks_read(context, NULL, NULL);

	assert_near(accel_clocks_get_current(clocks, 0, ACCEL_SETTING_POWER_LIMIT), watts);
	accel_clocks_free(clocks);
}

TEST(a_job_is_restored_by_its_own_name_alone)
{
	/* The longest name leaves no room for the machine's in that of the file. */
	struct path longest = path_of("job-%0124d", 1);

	assert_int_equal(limit_to(100, longest.text), 0);
	assert_int_equal(limit_to(150, "job-2"), -1);
	assert_int_equal(tuning_restore_owner(context, "job-2", NULL), 0);
	assert_int_equal(accel_job_recover(context, NULL), 0);
	assert_limit(100);
	for (int i = 0; i < 2; i++) {
		assert_int_equal(tuning_restore_owner(context, longest.text, NULL), 0);
		assert_limit(240);
	}
}

TEST(a_run_is_recovered_once_its_lock_is_gone)
{
	struct state_dir owners;

	assert_int_equal(state_dir_open(&owners, "owners", false, NULL), 0);

	int lock = state_lock(&owners, "run-1", LOCK_EXCLUSIVE, false);

	assert_int_equal(limit_to(100, "run-1"), 0);
	assert_int_equal(accel_job_recover(context, NULL), 0);
	assert_limit(100);
	state_unlock(lock);
	assert_int_equal(accel_job_recover(context, NULL), 0);
	assert_limit(240);
	state_dir_close(&owners);
}

TEST(an_owner_is_never_a_path)
{
	assert_int_equal(limit_to(100, "../job-1"), -1);
	assert_limit(240);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_job_is_restored_by_its_own_name_alone),
		cmocka_unit_test(a_run_is_recovered_once_its_lock_is_gone),
		cmocka_unit_test(an_owner_is_never_a_path),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
