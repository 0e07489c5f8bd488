/* SPDX-License-Identifier: MIT */
/* Deadlines and back-off, on a clock that only the test moves. The test also plays the worker. */
#include "session/sessions.h"

#include "unit.h"

#define DEVICES 3
#define TIMEOUT (5 * SECOND)

static uint64_t now;

static struct fake_worker {
	unsigned starts, stops;
	bool fails_to_start, scan_hangs, hangs[DEVICES];
	bool names_wrong_device;
	enum transport_result fault;
	uint64_t answers_at;

	/* Until then, a call of one device returns every so often. */
	uint64_t call_takes, call_returns_at, calls_stop_at;
	uint16_t caller;

	uint64_t freezes_at, frozen_for; /* the caller's process */
	bool lacks_thread[DEVICES];
} worker;

static struct session_options options;
static struct session session;
static uint64_t samples, noticed_at;
static unsigned notices;

/* These four take the place of transport.c, which the linker then leaves in the archive. */
bool transport_start(struct transport *transport, const char *program, const struct source *source,
		     const struct host *host, struct start_error *error)
{
	(void)transport, (void)program, (void)source, (void)host;
	worker.starts++;
	*error = (struct start_error){ .native_code = NO_NATIVE_CODE, .message = "no worker" };
	return !worker.fails_to_start;
}

void transport_stop(struct transport *transport)
{
	worker.stops++;
	buffer_release(&transport->inbox);
	buffer_release(&transport->outbox);
	transport->taken = 0;
}

bool transport_send(struct transport *transport)
{
	buffer_release(&transport->outbox);
	return true;
}

static void put_done(struct buffer *out, size_t device, int32_t result)
{
	wire_put(out, WIRE_DONE, (uint16_t)device, &result, sizeof(result));
}

static void put_answers(struct buffer *out)
{
	const struct measurement power = { .field = ACCEL_FIELD_POWER,
					   .value = 100,
					   .partition = WHOLE_DEVICE };

	if (session.scan_task.task == TASK_SCAN && !worker.scan_hangs)
		put_done(out, WIRE_SOURCE, DEVICES);
	for (size_t i = 0; i < session.device_count; i++) {
		const struct source_device *device = session.devices[i];

		if (device->task != TASK_NONE && worker.lacks_thread[i] && !device->lacks_thread)
			wire_put_text(out, WIRE_NO_THREAD, (uint16_t)i, "");
		if (device->task == TASK_NONE || worker.hangs[i] || *device->crash)
			continue;
		if (device->task == TASK_SAMPLE)
			wire_put_measurement(out, (uint16_t)i, &power);
		put_done(out, worker.names_wrong_device ? DEVICES : i, 0);
	}
}

static bool call_returns_by(uint64_t time)
{
	return worker.call_takes && worker.call_returns_at <= min_u64(time, worker.calls_stop_at);
}

enum transport_result transport_receive(struct transport *transport, struct wire_message *message,
					unsigned *reads_left)
{
	(void)reads_left;
	if (worker.fault != TRANSPORT_MESSAGE)
		return worker.fault;
	for (; call_returns_by(now); worker.call_returns_at += worker.call_takes)
		wire_put_text(&transport->inbox, WIRE_WAITING, worker.caller, "next_call");
	if (now >= worker.answers_at && transport->taken == transport->inbox.size)
		put_answers(&transport->inbox);
	return wire_next(&transport->inbox, &transport->taken, message) ? TRANSPORT_MESSAGE
									: TRANSPORT_IDLE;
}

static uint64_t fake_now(void)
{
	return now;
}

static bool worker_has_answer(void)
{
	for (size_t i = 0; i < session.device_count; i++)
		if (session.devices[i]->task != TASK_NONE && !worker.hangs[i] &&
		    !*session.devices[i]->crash)
			return true;
	return session.scan_task.task == TASK_SCAN && !worker.scan_hangs;
}

static void fake_wait(const struct child_watch *watches, size_t count, uint64_t deadline)
{
	(void)watches;
	assert_int_equal(count, 1);
	assert_true(deadline > now);
	if (call_returns_by(deadline))
		now = worker.call_returns_at;
	else if (!worker_has_answer())
		now = deadline;
	else if (worker.answers_at > now)
		now = min_u64(deadline, worker.answers_at);
	if (worker.frozen_for && now >= worker.freezes_at) {
		now += worker.frozen_for;
		worker.frozen_for = 0;
	}
}

static void log_message(void *data, enum accel_log_level level, const char *message)
{
	(void)data;
	(void)message;
	if (level == ACCEL_LOG_NOTICE) {
		notices++;
		noticed_at = now;
	}
}

static void never_called(void *state, size_t device, struct field_set wanted, struct sink *sink)
{
	(void)state;
	(void)device;
	(void)wanted;
	(void)sink;
	fail_msg("a library's code ran outside its worker");
}

static int set_up(void **state)
{
	static const struct session_clock clock = { .now = fake_now, .wait = fake_wait };
	static const struct source_ops ops = { .sample = never_called };
	static const struct source library = { .name = "library",
					       .kind = SOURCE_LIBRARY,
					       .ops = &ops };
	struct host *host;

	(void)state;
	now = 1000 * SECOND;
	samples = notices = 0;
	worker = (struct fake_worker){ 0 };
	options = (struct session_options){ .reading_timeout = TIMEOUT, .logger.log = log_message };
	if (host_open(NULL, &host))
		return -1;
	session_init(&session, &library, &options, host);
	session.clock = &clock;
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	sessions_release(&session, 1);
	host_close(session.host);
	return 0;
}

/* Each of these two returns how long its caller waited. */
static uint64_t scan(uint64_t start_timeout)
{
	uint64_t before = now;

	options.start_timeout = start_timeout;
	sessions_catch_up(&session, 1);
	session_post_scan(&session, &(struct bus){ 0 }, false);
	sessions_wait(&session, 1);
	return now - before;
}

static uint64_t sample(void)
{
	uint64_t before = now;

	samples++;
	sessions_catch_up(&session, 1);
	for (size_t i = 0; i < DEVICES; i++)
		session_post_sample(&session, i, FIELDS(ACCEL_FIELD_POWER), samples);
	sessions_wait(&session, 1);
	return now - before;
}

static bool has_reading(size_t index)
{
	const struct source_device *device = session.devices[index];

	return device->sample_seq == samples && device->task == TASK_NONE &&
	       device->store.reading_count;
}

/* Checks that the next start comes after this delay, and not a nanosecond sooner. */
static void assert_restarts_after(uint64_t delay)
{
	unsigned starts = worker.starts;

	now += delay - 1;
	assert_int_equal(scan(TIMEOUT), 0);
	assert_int_equal(worker.starts, starts);
	now++;
	scan(TIMEOUT);
	assert_int_equal(worker.starts, starts + 1);
}

static void kill_worker(void)
{
	session_worker_died(&session, "worker",
			    (struct fault){ .kind = FAULT_PROCESS_KILLED, .number = 9 });
}

static void make_calls(uint16_t device, uint64_t each, uint64_t span)
{
	worker.caller = device;
	worker.call_takes = each;
	worker.call_returns_at = now + each;
	worker.calls_stop_at = now + span;
}

static void set_time_limit(uint64_t length)
{
	options.limit = (struct time_limit){ .length = length, .ends_at = now + length };
}

static enum accel_error_code problem_of(const struct source_device *device)
{
	struct error_list list = { 0 };

	assert_true(source_device_list_problems(device, &list, NULL));

	enum accel_error_code code = list.count ? list.items[0]->problem.code : 0;

	error_list_clear(&list);
	return code;
}

/* The other devices wait for the lock all that time, with no call of their own returning. */
TEST(each_call_that_returns_starts_the_timeout_again)
{
	scan(TIMEOUT);
	make_calls(0, TIMEOUT - 1, 3 * TIMEOUT);
	worker.answers_at = now + 3 * TIMEOUT + 1;
	assert_int_equal(sample(), 3 * TIMEOUT + 1);
	assert_true(has_reading(0) && has_reading(1) && has_reading(2));
}

TEST(a_hang_after_slow_calls_is_found_one_timeout_after_the_last)
{
	scan(TIMEOUT);
	worker.hangs[1] = true;
	make_calls(1, SECOND, 7 * SECOND);
	assert_int_equal(sample(), 7 * SECOND + TIMEOUT);
	assert_int_equal(problem_of(session.devices[1]), ACCEL_ERROR_TIMEOUT);
	assert_true(has_reading(0) && !session_is_slow(&session));
}

TEST(calls_that_go_on_returning_are_slow_and_keep_their_worker)
{
	scan(TIMEOUT);
	worker.answers_at = now + 10 * TIMEOUT;
	make_calls(0, 3 * SECOND, 10 * TIMEOUT - 1);
	assert_int_equal(sample(), 4 * TIMEOUT + 9 * SECOND);
	while (now < worker.answers_at - SECOND) {
		now += SECOND;
		assert_int_equal(sample(), 0);
		for (size_t i = 0; i < DEVICES; i++)
			assert_int_equal(problem_of(session.devices[i]), ACCEL_ERROR_SLOW);
	}
	now += SECOND;
	scan(TIMEOUT);
	sample();
	assert_true(has_reading(0) && !session_is_slow(&session));
	assert_int_equal(worker.starts, 1);
}

TEST(a_slow_task_that_falls_silent_is_hung_although_others_answer)
{
	scan(TIMEOUT);
	worker.hangs[1] = true;
	make_calls(1, 4 * SECOND, 28 * SECOND);
	assert_int_equal(sample(), 29 * SECOND);
	now += 2 * SECOND;
	sample();
	now += 2 * SECOND - 1;
	sample();
	assert_true(has_reading(0) && source_device_is_slow(session.devices[1]));
	now++;
	sample();
	assert_true(has_reading(0) && source_device_is_hung(session.devices[1]));
}

TEST(the_whole_wait_grows_with_each_call_that_returns)
{
	scan(TIMEOUT);
	worker.answers_at = now + 1000 * SECOND;
	make_calls(0, SECOND, 1000 * SECOND);
	assert_int_equal(sample(), 1000 * SECOND);
	assert_true(has_reading(0) && has_reading(1) && has_reading(2));
}

TEST(calls_that_never_end_are_not_awaited_for_ever)
{
	scan(TIMEOUT);
	worker.hangs[1] = true;
	make_calls(1, 100 * MILLISECOND, 86400 * SECOND);
	assert_int_equal(sample(), 244 * TIMEOUT);
	assert_int_equal(problem_of(session.devices[1]), ACCEL_ERROR_SLOW);
}

static void freeze(uint64_t after, uint64_t length)
{
	worker.freezes_at = now + after;
	worker.frozen_for = length;
}

TEST(time_in_which_the_caller_was_frozen_does_not_count)
{
	scan(TIMEOUT);
	freeze(SECOND, 3600 * SECOND);
	worker.answers_at = now + 3604 * SECOND;
	assert_int_equal(sample(), 3604 * SECOND);
	assert_true(has_reading(0) && has_reading(1) && has_reading(2));
}

TEST(a_hang_is_still_found_after_a_freeze)
{
	scan(TIMEOUT);
	freeze(SECOND, 60 * SECOND);
	worker.hangs[1] = true;
	assert_in_range(sample(), 64 * SECOND, 65 * SECOND);
	assert_int_equal(problem_of(session.devices[1]), ACCEL_ERROR_TIMEOUT);
}

TEST(a_freeze_past_a_time_limit_is_no_hang)
{
	set_time_limit(24 * SECOND);
	freeze(SECOND, 60 * SECOND);
	worker.scan_hangs = true;
	assert_int_equal(scan(60 * SECOND), 61 * SECOND);
	assert_int_equal(problem_of(&session.scan_task), ACCEL_ERROR_SLOW);
}

TEST(a_freeze_between_samples_does_not_make_a_slow_task_hung)
{
	scan(TIMEOUT);
	worker.hangs[1] = true;
	make_calls(1, 4 * SECOND, 28 * SECOND);
	sample();
	now += 3600 * SECOND;
	sample();
	assert_true(source_device_is_slow(session.devices[1]));
}

TEST(what_has_arrived_is_read_before_a_deadline_is_judged)
{
	scan(TIMEOUT);
	set_time_limit(SECOND);
	session_post_sample(&session, 0, FIELDS(ACCEL_FIELD_POWER), ++samples);
	now += 2 * SECOND;
	sessions_wait(&session, 1);
	assert_true(has_reading(0));
}

TEST(a_task_that_waits_for_a_thread_is_never_hung)
{
	scan(TIMEOUT);
	worker.hangs[0] = worker.hangs[1] = worker.hangs[2] = worker.lacks_thread[2] = true;
	for (int hour = 0; hour < 5; hour++) {
		sample();
		assert_int_equal(problem_of(session.devices[1]), ACCEL_ERROR_TIMEOUT);
		assert_int_equal(problem_of(session.devices[2]), ACCEL_ERROR_SLOW);
		now += 3600 * SECOND;
	}
}

TEST(a_hung_device_stays_hung_beside_a_slow_one)
{
	scan(TIMEOUT);
	worker.hangs[0] = true;
	sample();
	worker.hangs[1] = true;
	make_calls(1, 3 * SECOND, 10 * TIMEOUT);
	sample();
	assert_int_equal(problem_of(session.devices[0]), ACCEL_ERROR_TIMEOUT);
	assert_int_equal(problem_of(session.devices[1]), ACCEL_ERROR_SLOW);
}

TEST(a_time_limit_lets_one_long_start_end_and_covers_the_later_tasks)
{
	set_time_limit(24 * SECOND);
	worker.answers_at = now + 23 * SECOND;
	assert_int_equal(scan(60 * SECOND), 23 * SECOND);
	assert_int_equal(problem_of(&session.scan_task), 0);
	worker.hangs[1] = true;
	assert_int_equal(sample(), SECOND);
	assert_int_equal(problem_of(session.devices[1]), ACCEL_ERROR_SLOW);
}

TEST(a_start_that_is_silent_for_half_of_a_time_limit_is_hung_for_good)
{
	set_time_limit(24 * SECOND);
	worker.scan_hangs = true;
	make_calls(WIRE_SOURCE, SECOND, 12 * SECOND);
	assert_int_equal(scan(60 * SECOND), 24 * SECOND);
	now += 3600 * SECOND;
	assert_int_equal(scan(60 * SECOND), 0);
	assert_int_equal(problem_of(&session.scan_task), ACCEL_ERROR_TIMEOUT);
	assert_int_equal(worker.starts, 1);
}

TEST(a_start_that_is_silent_for_less_is_slow)
{
	set_time_limit(24 * SECOND);
	worker.scan_hangs = true;
	make_calls(WIRE_SOURCE, 12 * SECOND + 1, 20 * SECOND);
	assert_int_equal(scan(60 * SECOND), 24 * SECOND);
	assert_int_equal(problem_of(&session.scan_task), ACCEL_ERROR_SLOW);
	assert_false(session_is_hung(&session));
}

TEST(an_answer_just_before_the_deadline_counts)
{
	scan(TIMEOUT);
	worker.answers_at = now + TIMEOUT - 1;
	assert_int_equal(sample(), TIMEOUT - 1);
	assert_true(has_reading(0) && has_reading(1) && has_reading(2));
	assert_int_equal(session.busy_for, TIMEOUT - 1);
}

TEST(a_start_has_its_own_deadline_and_one_notice)
{
	uint64_t began = now;

	worker.answers_at = now + 40 * SECOND;
	assert_int_equal(scan(60 * SECOND), 40 * SECOND);
	assert_int_equal(session.device_count, DEVICES);
	assert_int_equal(session.start_took, 40 * SECOND);
	assert_int_equal(notices, 1);
	assert_int_equal(noticed_at - began, 2 * SECOND);
}

TEST(a_hung_device_costs_one_deadline_and_keeps_its_worker)
{
	scan(TIMEOUT);
	worker.hangs[1] = true;
	assert_int_equal(sample(), TIMEOUT);
	for (int hour = 0; hour < 24; hour++) {
		now += 3600 * SECOND;
		assert_int_equal(scan(TIMEOUT) + sample(), 0);
		assert_true(has_reading(0) && source_device_is_stuck(session.devices[1]) &&
			    has_reading(2));
	}
	assert_false(session_is_hung(&session));
	worker.hangs[1] = false;
	sample();
	assert_true(has_reading(1));
	assert_int_equal(worker.starts, 1);
}

TEST(a_hung_start_is_replaced_after_two_seconds_and_then_four)
{
	worker.scan_hangs = true;
	assert_int_equal(scan(60 * SECOND), 60 * SECOND);
	assert_true(session_is_hung(&session));
	assert_restarts_after(2 * SECOND);
	assert_restarts_after(4 * SECOND);
	assert_int_equal(worker.stops, 2);
}

TEST(a_start_after_a_death_a_crash_or_a_stop_has_the_start_timeout)
{
	scan(60 * SECOND);
	for (int cause = 0; cause < 3; cause++) {
		if (cause == 0) {
			kill_worker();
		} else if (cause == 1) {
			session_post_sample(&session, 1, FIELDS(ACCEL_FIELD_POWER), ++samples);
			session_task_crashed(&session, session.devices[1], "crashed");
		} else {
			session_stop(&session);
		}
		now += SECOND;
		worker.answers_at = now + 59 * SECOND;
		assert_int_equal(scan(60 * SECOND), 59 * SECOND);
		sample();
		assert_true(has_reading(0) && has_reading(1) && has_reading(2));
	}
}

TEST(a_start_after_a_hang_is_not_awaited_for_long_but_may_finish)
{
	scan(60 * SECOND);
	worker.answers_at = now + 66 * SECOND;
	assert_int_equal(sample(), TIMEOUT);
	now += 2 * SECOND;
	assert_int_equal(scan(60 * SECOND), TIMEOUT);
	for (; now < worker.answers_at; now += SECOND) {
		assert_int_equal(scan(60 * SECOND), 0);
		assert_true(session_is_hung(&session));
	}
	scan(60 * SECOND);
	sample();
	assert_true(has_reading(0));
	assert_int_equal(worker.starts, 2);
}

TEST(a_worker_whose_devices_all_hang_is_replaced)
{
	scan(TIMEOUT);
	worker.hangs[0] = worker.hangs[1] = worker.hangs[2] = true;
	assert_int_equal(sample(), TIMEOUT);
	assert_restarts_after(2 * SECOND);
	assert_int_equal(worker.stops, 1);
}

TEST(a_worker_that_was_only_slow_stays_and_gets_a_new_deadline)
{
	worker.answers_at = now + TIMEOUT + SECOND;
	assert_int_equal(scan(TIMEOUT), TIMEOUT);
	assert_true(session_is_hung(&session));
	now += SECOND;
	worker.hangs[0] = true;
	sessions_catch_up(&session, 1);

	uint64_t answered_at = now;

	sessions_wait(&session, 1);
	assert_int_equal(now - answered_at, TIMEOUT);
	assert_false(session_is_hung(&session));
	now += 3600 * SECOND;
	scan(TIMEOUT);
	assert_int_equal(worker.starts, 1);
}

TEST(a_crash_is_not_waited_for_and_its_worker_is_replaced)
{
	scan(TIMEOUT);
	session_post_sample(&session, 1, FIELDS(ACCEL_FIELD_POWER), ++samples);
	session_task_crashed(&session, session.devices[1], "crashed");
	assert_int_equal(sample(), 0);
	assert_true(has_reading(0) && !has_reading(1) && has_reading(2));
	assert_restarts_after(250 * MILLISECOND);
	sample();
	assert_true(has_reading(1));
}

TEST(a_late_answer_does_not_save_a_worker_that_has_crashed)
{
	scan(TIMEOUT);
	worker.hangs[0] = true;
	sample();
	session_post_sample(&session, 1, FIELDS(ACCEL_FIELD_POWER), ++samples);
	session_task_crashed(&session, session.devices[1], "crashed");
	worker.hangs[0] = false;
	assert_restarts_after(250 * MILLISECOND);
}

TEST(each_failure_in_a_row_doubles_the_delay_up_to_32_seconds)
{
	static const uint64_t milliseconds[] = { 250,  500,   1000,  2000,  4000,
						 8000, 16000, 32000, 32000, 32000 };

	worker.fails_to_start = true;
	scan(TIMEOUT);
	for (size_t i = 0; i < ARRAY_SIZE(milliseconds); i++)
		assert_restarts_after(milliseconds[i] * MILLISECOND);
	worker.fails_to_start = false;
	assert_restarts_after(32 * SECOND);
	assert_int_equal(session_failure(&session), 0);
}

TEST(only_a_sample_that_came_through_resets_the_delay)
{
	scan(TIMEOUT);
	kill_worker();
	assert_restarts_after(250 * MILLISECOND);
	kill_worker();
	assert_restarts_after(500 * MILLISECOND);
	sample();
	sample();
	kill_worker();
	assert_restarts_after(250 * MILLISECOND);
}

TEST(a_session_goes_from_stopped_to_running_and_back)
{
	assert_int_equal(session.state, SESSION_STOPPED);
	scan(TIMEOUT);
	assert_int_equal(session.state, SESSION_STARTING);
	sample();
	assert_int_equal(session.state, SESSION_RUNNING);
	kill_worker();
	assert_int_equal(session.state, SESSION_FAILED);
	assert_int_equal(sample(), 0);
	assert_false(has_reading(0));
	assert_restarts_after(250 * MILLISECOND);
	assert_int_equal(session.state, SESSION_STARTING);
	session_stop(&session);
	assert_int_equal(session.state, SESSION_STOPPED);
	assert_int_equal(session.device_count, DEVICES);
}

TEST(a_source_with_no_readings_finishes_until_it_is_asked_again)
{
	static const struct source_ops ops = { 0 };
	static const struct source one_shot = { .name = "once",
						.kind = SOURCE_LIBRARY,
						.ops = &ops };

	session.source = &one_shot;
	scan(TIMEOUT);
	session_stop_if_done(&session);
	assert_int_equal(session.state, SESSION_FINISHED);
	assert_int_equal(worker.stops, 1);
	session_forget_finished(&session);
	assert_int_equal(session.state, SESSION_STOPPED);
}

TEST(each_fault_of_the_channel_fails_the_session_at_once)
{
	static const enum transport_result faults[] = { TRANSPORT_CLOSED, TRANSPORT_GARBAGE,
							TRANSPORT_WRONG_RELEASE };

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		now += 3600 * SECOND;
		worker.fault = faults[i];
		assert_int_equal(scan(TIMEOUT), 0);
		assert_int_equal(session.state, SESSION_FAILED);
		assert_int_equal(session_failure(&session), ACCEL_ERROR_WORKER);
		assert_int_equal(worker.stops, i + 1);
	}
}

TEST(an_answer_for_a_device_that_is_not_there_is_garbage)
{
	scan(TIMEOUT);
	worker.names_wrong_device = true;
	assert_int_equal(sample(), 0);
	assert_string_equal(accel_error_get_message(session.scan_task.problems.items[0]),
			    "the worker sent garbage");
}

#define SESSION_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		SESSION_TEST(a_session_goes_from_stopped_to_running_and_back),
		SESSION_TEST(a_source_with_no_readings_finishes_until_it_is_asked_again),
		SESSION_TEST(each_fault_of_the_channel_fails_the_session_at_once),
		SESSION_TEST(an_answer_for_a_device_that_is_not_there_is_garbage),
		SESSION_TEST(an_answer_just_before_the_deadline_counts),
		SESSION_TEST(a_start_has_its_own_deadline_and_one_notice),
		SESSION_TEST(a_hung_device_costs_one_deadline_and_keeps_its_worker),
		SESSION_TEST(a_hung_start_is_replaced_after_two_seconds_and_then_four),
		SESSION_TEST(a_start_after_a_death_a_crash_or_a_stop_has_the_start_timeout),
		SESSION_TEST(a_start_after_a_hang_is_not_awaited_for_long_but_may_finish),
		SESSION_TEST(a_worker_whose_devices_all_hang_is_replaced),
		SESSION_TEST(a_worker_that_was_only_slow_stays_and_gets_a_new_deadline),
		SESSION_TEST(a_crash_is_not_waited_for_and_its_worker_is_replaced),
		SESSION_TEST(a_late_answer_does_not_save_a_worker_that_has_crashed),
		SESSION_TEST(each_failure_in_a_row_doubles_the_delay_up_to_32_seconds),
		SESSION_TEST(only_a_sample_that_came_through_resets_the_delay),
		SESSION_TEST(each_call_that_returns_starts_the_timeout_again),
		SESSION_TEST(a_hang_after_slow_calls_is_found_one_timeout_after_the_last),
		SESSION_TEST(calls_that_go_on_returning_are_slow_and_keep_their_worker),
		SESSION_TEST(a_slow_task_that_falls_silent_is_hung_although_others_answer),
		SESSION_TEST(the_whole_wait_grows_with_each_call_that_returns),
		SESSION_TEST(calls_that_never_end_are_not_awaited_for_ever),
		SESSION_TEST(time_in_which_the_caller_was_frozen_does_not_count),
		SESSION_TEST(a_hang_is_still_found_after_a_freeze),
		SESSION_TEST(a_freeze_past_a_time_limit_is_no_hang),
		SESSION_TEST(a_freeze_between_samples_does_not_make_a_slow_task_hung),
		SESSION_TEST(what_has_arrived_is_read_before_a_deadline_is_judged),
		SESSION_TEST(a_task_that_waits_for_a_thread_is_never_hung),
		SESSION_TEST(a_hung_device_stays_hung_beside_a_slow_one),
		SESSION_TEST(a_time_limit_lets_one_long_start_end_and_covers_the_later_tasks),
		SESSION_TEST(a_start_that_is_silent_for_half_of_a_time_limit_is_hung_for_good),
		SESSION_TEST(a_start_that_is_silent_for_less_is_slow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
