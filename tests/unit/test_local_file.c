/* SPDX-License-Identifier: MIT */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/local_file.h"
#include "unit.h"

/* Far more than a pipe holds, so that each end finds the other not ready. */
static char sent[(size_t)4 << 20];

TEST(a_non_blocking_pipe_carries_everything)
{
	struct buffer received = { 0 };
	int ends[2], status;

	for (size_t i = 0; i < sizeof(sent); i++)
		sent[i] = (char)(i % 251);
	assert_int_equal(pipe2(ends, O_NONBLOCK), 0);

	pid_t writer = fork();

	if (!writer) {
		close(ends[0]);
		_exit(!write_fully(ends[1], sent, sizeof(sent)));
	}
	close(ends[1]);
	assert_int_equal(read_to_end(ends[0], sizeof(sent), &received), 0);
	close(ends[0]);
	assert_int_equal(waitpid(writer, &status, 0), writer);
	assert_int_equal(status, 0);
	assert_int_equal(received.size, sizeof(sent));
	assert_memory_equal(received.data, sent, sizeof(sent));
	buffer_release(&received);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_non_blocking_pipe_carries_everything),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
