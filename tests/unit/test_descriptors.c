/* SPDX-License-Identifier: MIT */
#include <dirent.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/linux/descriptors.h"
#include "unit.h"
#include "util/error_numbers.h"

static pid_t ends_when_listed;

DIR *__real_fdopendir(int fd);
DIR *__wrap_fdopendir(int fd);

DIR *__wrap_fdopendir(int fd)
{
	if (ends_when_listed) {
		kill(ends_when_listed, SIGKILL);
		waitpid(ends_when_listed, NULL, 0);
		ends_when_listed = 0;
	}
	return __real_fdopendir(fd);
}

TEST(a_process_that_ends_while_it_is_searched_is_no_lack_of_memory)
{
	struct name_list device_files = { 0 };
	struct search search = { .device_files = &device_files };
	struct descriptors process = { .pid = fork() };

	if (!process.pid)
		_exit(pause());
	assert_true(process.pid > 0);
	ends_when_listed = process.pid;
	assert_int_equal(host_open(NULL, &search.host), 0);
	assert_int_equal(search_begin(&search), 0);
	assert_int_equal(search_process(&search, &process), -ERR_NOENT);
	assert_int_equal(ends_when_listed, 0);
	file_close(search.proc);
	host_close(search.host);
}

TEST(only_a_process_with_no_descriptor_is_passed_over)
{
	struct search search = { 0 };
	pid_t zombie = fork();

	if (!zombie)
		_exit(0);
	assert_int_equal(waitid(P_PID, (id_t)zombie, &(siginfo_t){ 0 }, WEXITED | WNOWAIT), 0);
	assert_int_equal(host_open(NULL, &search.host), 0);
	assert_int_equal(search_begin(&search), 0);
	assert_int_equal(search_finds_none(&search, zombie), search.has_counts);
	assert_false(search_finds_none(&search, getpid()));

	/* On an older kernel every size is 0. */
	search.has_counts = false;
	assert_false(search_finds_none(&search, zombie));
	waitpid(zombie, NULL, 0);
	file_close(search.proc);
	host_close(search.host);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_process_that_ends_while_it_is_searched_is_no_lack_of_memory),
		cmocka_unit_test(only_a_process_with_no_descriptor_is_passed_over),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
