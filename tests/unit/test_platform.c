/* SPDX-License-Identifier: MIT */
#include <errno.h>

#include "platform/platform.h"
#include "unit.h"
#include "util/error_numbers.h"
#include "util/hash.h"

/* More than children_wait() has room for on its stack. */
#define MANY_CHILDREN 40

static struct child start_shell(enum child_kind kind, const char *script)
{
	const char *arguments[] = { "/bin/sh", "-c", script, NULL };
	struct child_options options = { .kind = kind, .arguments = arguments };
	struct child child = NO_CHILD;

	assert_int_equal(child_spawn(&child, &options), 0);
	return child;
}

TEST(the_last_of_many_children_ends_a_wait)
{
	struct child children[MANY_CHILDREN], *last = &children[MANY_CHILDREN - 1];
	struct child_watch watches[MANY_CHILDREN];
	uint64_t deadline = clock_now() + 60 * SECOND;
	char byte = 0;

	for (size_t i = 0; i < MANY_CHILDREN; i++) {
		children[i] = start_shell(CHILD_ATTACHED, "read line <&3 && printf x >&3; exit 7");
		watches[i] = (struct child_watch){ .child = &children[i] };
	}
	assert_int_equal(child_send(last, "\n", 1), 1);
	children_wait(watches, MANY_CHILDREN, deadline);
	assert_true(clock_now() < deadline);
	assert_int_equal(child_receive(last, &byte, 1), 1);
	assert_int_equal(byte, 'x');
	for (size_t i = 0; i < MANY_CHILDREN; i++) {
		child_close(&children[i]);
		assert_true(child_reap(&children[i], deadline));
		assert_int_equal(children[i].end, CHILD_EXITED);
		assert_int_equal(children[i].code, 7);
	}
}

TEST(a_tool_is_read_and_killed)
{
	struct child tool = start_shell(CHILD_TOOL, "printf e >&2; exec sleep 600");
	uint64_t deadline = clock_now() + 60 * SECOND;
	struct child_output output = child_wait_for_output(&tool, NO_HANDLE, deadline);
	char byte = 0;

	assert_false(output.stream_ready[CHILD_STDOUT]);
	assert_true(output.stream_ready[CHILD_STDERR]);
	assert_int_equal(child_read_output(&tool, CHILD_STDERR, &byte, 1), 1);
	assert_int_equal(byte, 'e');
	assert_false(child_has_ended(&tool));
	child_kill(&tool);
	assert_true(child_reap(&tool, deadline));
	assert_int_equal(tool.end, CHILD_KILLED);
}

TEST(a_timed_wait_goes_by_the_steady_clock)
{
	uint64_t deadline = clock_now() + 20 * MILLISECOND;
	struct condition condition;
	struct mutex mutex;

	mutex_init(&mutex);
	condition_init(&condition);
	mutex_lock(&mutex);
	while (condition_wait_until(&condition, &mutex, deadline))
		continue;
	assert_true(clock_now() >= deadline);
	assert_false(mutex_try_lock(&mutex));
	mutex_unlock(&mutex);
	condition_destroy(&condition);
	mutex_destroy(&mutex);
}

TEST(the_stored_hashes_are_fnv_1a)
{
	assert_int_equal(hash32_text("foobar"), 0xbf9cf968);
	assert_true(hash64_text("foobar") == UINT64_C(0x85944171f73967e8));
}

TEST(error_numbers_are_those_that_captures_store)
{
	assert_int_equal(error_from_errno(ENOENT), 2);
	assert_int_equal(error_from_errno(ENODATA), 61);
	assert_int_equal(error_from_errno(ETIMEDOUT), 110);
	assert_int_equal(error_to_errno(95), ENOTSUP);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_last_of_many_children_ends_a_wait),
		cmocka_unit_test(a_tool_is_read_and_killed),
		cmocka_unit_test(a_timed_wait_goes_by_the_steady_clock),
		cmocka_unit_test(the_stored_hashes_are_fnv_1a),
		cmocka_unit_test(error_numbers_are_those_that_captures_store),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
