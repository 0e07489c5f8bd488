/* SPDX-License-Identifier: MIT */
#include "session/session.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "host/record.h"
#include "platform/platform.h"

#include "util/text.h"

#define FIRST_RETRY (250 * MILLISECOND)
#define MAX_DOUBLINGS 7

static const struct session_clock system_clock = { .now = clock_now, .wait = children_wait };

static bool needs_isolation(const struct source *source, const struct session_options *options,
			    const struct host *host)
{
	/* A replay runs no vendor's code. */
	if (host_is_replaying(host))
		return false;
	if (source->kind == SOURCE_LIBRARY)
		return options->isolation != ACCEL_ISOLATE_NONE;

	/* The bus never blocks, and tools are processes of their own. */
	return source->kind == SOURCE_KERNEL && options->isolation == ACCEL_ISOLATE_ALL;
}

void session_init(struct session *session, const struct source *source,
		  const struct session_options *options, struct host *host)
{
	*session = (struct session){
		.source = source,
		.options = options,
		.host = host,
		.clock = &system_clock,
		.transport = NO_TRANSPORT,
	};
	if (!source)
		return;
	source_device_init(&session->scan_task, source, host);
	session->isolated = needs_isolation(source, options, host);
}

/* Each failure in a row doubles the delay. */
static void schedule_restart(struct session *session, uint64_t first_delay)
{
	if (session->restart_at)
		return;
	session->restart_at = session->clock->now() + (first_delay << session->failures);
	session->failures += session->failures < MAX_DOUBLINGS;
}

static bool has_task(const struct session *session)
{
	for (size_t i = 0; i < session->device_count; i++)
		if (session->devices[i]->task != TASK_NONE)
			return true;
	return session->scan_task.task != TASK_NONE;
}

static void stop_awaiting(struct session *session, size_t tasks)
{
	assert(tasks <= session->awaited);
	session->awaited -= tasks;
	if (!tasks || session->awaited)
		return;

	uint64_t now = session->clock->now();

	session->busy_for += now - session->busy_since;
	if (session->state == SESSION_STARTING)
		session->start_took = now - session->started_at;
}

void session_stop(struct session *session)
{
	if (!session_is_running(session))
		return;
	stop_awaiting(session, session->awaited);
	if (has_task(session))
		child_kill(&session->transport.worker);
	if (session->isolated)
		transport_stop(&session->transport);
	else if (session->source_state)
		session->source->ops->close(session->source_state);
	session->source_state = NULL;
	session->state = SESSION_STOPPED;
	session->changed = true;
	source_device_cancel(&session->scan_task);
	for (size_t i = 0; i < session->device_count; i++)
		source_device_cancel(session->devices[i]);
}

static void stop_and_retry_later(struct session *session)
{
	session_stop(session);
	session->state = SESSION_FAILED;
	schedule_restart(session, FIRST_RETRY);
}

void session_fail(struct session *session, enum accel_error_code code, const char *operation,
		  int64_t native_code, const char *format, ...)
{
	char message[768];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	log_printf(&session->options->logger, ACCEL_LOG_DEBUG, "%s: %s", session->source->name,
		   message);
	child_kill(&session->transport.worker);
	stop_and_retry_later(session);

	source_device_begin(&session->scan_task, TASK_SCAN);
	emit_problem(&session->scan_task.sink, code, operation, native_code, "%s", message);
	session->changed |= source_device_finish(&session->scan_task);
}

void session_worker_died(struct session *session, const char *operation, struct fault fault)
{
	bool no_handshake = session->isolated && !session->transport.handshake_done;

	session_fail(session, ACCEL_ERROR_WORKER, operation, NO_NATIVE_CODE, "the worker %s%s",
		     fault_describe(fault).text, no_handshake ? " before it answered" : "");
}

static void set_deadline(struct session *session, uint64_t timeout)
{
	const struct session_options *options = session->options;
	uint64_t now = session->clock->now(), ends_at = options->limit.ends_at;

	if (!ends_at)
		ends_at = now + timeout + EXTRA_TIMEOUTS * options->reading_timeout;
	session->deadline =
		(struct deadline){ .answered_at = now, .timeout = timeout, .ends_at = ends_at };
}

void session_call_returned(struct session *session, const struct source_device *device)
{
	session->deadline.answered_at = session->clock->now();
	if (device->timed_out)
		session->slow_deadline.answered_at = session->deadline.answered_at;
}

static void begin_task(struct session *session, struct source_device *device, enum task task)
{
	assert(session_is_running(session) && device->task == TASK_NONE);
	source_device_begin(device, task);
	if (!session->awaited++)
		session->busy_since = session->clock->now();
}

static void end_task(struct session *session, struct source_device *device)
{
	bool described = device->task == TASK_DESCRIBE;

	stop_awaiting(session, !device->timed_out);
	if (source_device_finish(device)) {
		session->changed = true;
		session->generation += described;
	}
	if (device != &session->scan_task && !session->has_started)
		session->has_started = !has_task(session);
}

static bool set_device_count(struct session *session, size_t count)
{
	session->changed |= count != session->device_count;

	/* A source shrinks only across a restart, when no task is left. */
	while (session->device_count > count &&
	       session->devices[session->device_count - 1]->task == TASK_NONE) {
		source_device_release(session->devices[--session->device_count]);
		free(session->devices[session->device_count]);
	}
	while (session->device_count < count) {
		struct source_device **devices =
			array_make_room(session->devices, session->device_count, sizeof(void *));

		if (!devices)
			return false;
		session->devices = devices;
		devices[session->device_count] = malloc(sizeof(struct source_device));
		if (!devices[session->device_count])
			return false;
		source_device_init(devices[session->device_count++], session->source,
				   session->host);
	}
	return true;
}

/*
 * After a task in this process: whether it replayed a hang or a crash, which then has its effect.
 */
static bool replay_fault_if_any(struct session *session, struct source_device *device)
{
	if (!device->replayer)
		return false;

	struct fault fault = host_replay_fault(session->host);

	if (fault.kind == FAULT_NONE)
		return false;
	host_clear_replay_fault(session->host);
	if (fault_ends_process(fault))
		session_worker_died(session, "worker", fault);
	else
		session_task_crashed(session, device, fault_describe(fault).text);
	return true;
}

void session_forget_finished(struct session *session)
{
	if (session->state == SESSION_FINISHED)
		session->state = SESSION_STOPPED;
}

void session_forget_faults(struct session *session)
{
	if (has_task(session))
		session_stop(session);
	session->restart_at = 0;
}

/* A worker has already begun on these by itself. */
static void begin_descriptions(struct session *session, size_t count)
{
	for (size_t i = 0; i < count && i < session->device_count && session_is_running(session);
	     i++) {
		struct source_device *device = session->devices[i];

		if (device->task != TASK_NONE)
			continue;
		begin_task(session, device, TASK_DESCRIBE);
		device->task_asked_at = session->scan_posted_at;
		if (!session->isolated) {
			session->source->ops->describe(session->source_state, i, &device->sink);
			if (!replay_fault_if_any(session, device))
				end_task(session, device);
		}
	}
}

static bool has_crashed_task(const struct session *session)
{
	for (size_t i = 0; i < session->device_count; i++)
		if (session->devices[i]->task != TASK_NONE && *session->devices[i]->crash)
			return true;
	return false;
}

void session_task_done(struct session *session, struct source_device *device, int result)
{
	bool was_timed_out = device->timed_out;

	end_task(session, device);

	/* It was only slow. */
	if (was_timed_out && !has_crashed_task(session))
		session->restart_at = 0;
	if (device != &session->scan_task)
		return;
	if (result < 0) {
		stop_and_retry_later(session);
		return;
	}
	if (!set_device_count(session, (size_t)result))
		session->scan_task.out_of_memory = true;
	if (was_timed_out)
		set_deadline(session, session->options->reading_timeout);
	begin_descriptions(session, (size_t)result);
}

void session_task_crashed(struct session *session, struct source_device *device, const char *how)
{
	stop_awaiting(session, !device->timed_out);
	session->changed = device->timed_out = true;
	device->slow = false;
	text_copy(device->crash, sizeof(device->crash), how);
	schedule_restart(session, FIRST_RETRY);
}

static bool is_wholly_hung(const struct session *session)
{
	bool all_hung = session->device_count;

	for (size_t i = 0; i < session->device_count; i++)
		all_hung &= source_device_is_hung(session->devices[i]);
	return all_hung || session_is_hung(session);
}

static uint64_t start_timeout(const struct session *session)
{
	if (session->source->kind == SOURCE_LIBRARY)
		return session->options->start_timeout;
	return session->options->reading_timeout;
}

/* A sound driver can take seconds to let a process go, as it shuts each GPU down. */
static bool end_last_worker(struct session *session, bool was_hung)
{
	struct child *last = &session->transport.worker;

	if (session->state == SESSION_BLOCKED)
		return child_reap(last, 0);
	if (child_reap(last, clock_now() + KILL_TIMEOUT))
		return true;
	child_kill(last);
	return !was_hung && child_reap(last, clock_now() + session->options->reading_timeout);
}

static bool start(struct session *session, bool was_hung)
{
	struct start_error error;

	assert(!session->awaited && !has_task(session));
	session->restart_at = 0;
	session->started_at = session->clock->now();
	if (!end_last_worker(session, was_hung)) {
		session_fail(
			session, ACCEL_ERROR_TIMEOUT, "start", NO_NATIVE_CODE,
			"the last worker (process %d) is stuck in the driver, and no other starts until it ends",
			session->transport.worker.pid);
		session->state = SESSION_BLOCKED;
		session->restart_at = session->clock->now() + FIRST_RETRY;
		return false;
	}
	log_printf(&session->options->logger, ACCEL_LOG_DEBUG, "%s: starting %s",
		   session->source->name, session->isolated ? "a worker" : "in this process");
	if (session->isolated && !transport_start(&session->transport, session->options->worker,
						  session->source, session->host, &error)) {
		session_fail(session, ACCEL_ERROR_WORKER, "start", error.native_code, "%s",
			     error.message);
		return false;
	}
	session->state = SESSION_STARTING;
	session->has_started = false;
	session->changed = true;
	for (size_t i = 0; i < session->device_count && !host_is_replaying(session->host); i++)
		reading_store_clear(&session->devices[i]->store);
	return true;
}

static void end_start(struct session *session)
{
	if (session->state == SESSION_STARTING)
		session->state = SESSION_RUNNING;
}

void session_send(struct session *session)
{
	if (!transport_send(&session->transport))
		session_fail(session, ACCEL_ERROR_MEMORY, NULL, NO_NATIVE_CODE, "out of memory");
}

void session_post_scan(struct session *session, const struct bus *bus, bool await_hung)
{
	uint64_t timeout = session->options->reading_timeout;
	bool was_hung = is_wholly_hung(session);

	/* Under a time limit, a new worker might have too little time to show the fault again. */
	bool restart_due = session->restart_at && !session->options->limit.length &&
			   session->clock->now() >= session->restart_at;

	end_start(session);
	if (restart_due)
		session_stop(session);
	if (!session_is_running(session)) {
		bool must_wait = session->restart_at && !restart_due;

		if (must_wait || !start(session, was_hung))
			return;
		if (await_hung || !was_hung)
			timeout = start_timeout(session);
	}
	if (session->scan_task.task != TASK_NONE ||
	    (!session->source->ops->sample && has_task(session)))
		return;

	set_deadline(session, timeout);
	begin_task(session, &session->scan_task, TASK_SCAN);
	if (session->isolated) {
		wire_put(&session->transport.outbox, WIRE_SCAN, WIRE_SOURCE, bus->devices,
			 bus->count * sizeof(*bus->devices));
		session_send(session);
		return;
	}
	if (!session->source_state)
		session->source_state =
			session->source->ops->open(session->host, &session->scan_task.sink);

	int count = -1;

	if (session->source_state)
		count = session->source->ops->scan(session->source_state, bus,
						   &session->scan_task.sink);
	if (!replay_fault_if_any(session, &session->scan_task))
		session_task_done(session, &session->scan_task, count);
}

void session_stop_if_done(struct session *session)
{
	bool has_problems = false;

	if (!session_is_running(session) || session->source->ops->sample || has_task(session))
		return;
	for (size_t i = 0; i < session->device_count; i++)
		has_problems |= session->devices[i]->problems.count > 0;
	session_stop(session);
	if (has_problems) {
		schedule_restart(session, FIRST_RETRY);
	} else {
		session->state = SESSION_FINISHED;
		session->failures = 0;
	}

	/* It holds the GPUs until it is gone. */
	if (!child_reap(&session->transport.worker, clock_now() + session_exit_timeout(session)))
		child_kill(&session->transport.worker);
}

void session_post_sample(struct session *session, size_t index, struct field_set fields,
			 uint64_t sample_seq)
{
	struct source_device *device =
		index < session->device_count ? session->devices[index] : NULL;

	if (!device || !session_is_running(session) || !session->source->ops->sample ||
	    session->scan_task.task != TASK_NONE || device->task != TASK_NONE)
		return;

	/* It came through the last sample with nothing to restart for. */
	if (!session->restart_at && device->sample_seq == sample_seq - 1 &&
	    !field_set_is_empty(device->store.whole.given))
		session->failures = 0;
	device->sample_seq = sample_seq;
	end_start(session);
	if (session->isolated && !session->awaited)
		set_deadline(session, session->options->reading_timeout);
	begin_task(session, device, TASK_SAMPLE);
	if (session->isolated) {
		wire_put(&session->transport.outbox, WIRE_SAMPLE, (uint16_t)index, &fields,
			 sizeof(fields));
	} else {
		session->source->ops->sample(session->source_state, index, fields, &device->sink);
		if (!replay_fault_if_any(session, device))
			end_task(session, device);
	}
}

void session_post_request(struct session *session, size_t index,
			  const struct source_request *request)
{
	struct source_device *device = session->devices[index];

	if (!session_is_running(session) || session->scan_task.task != TASK_NONE ||
	    device->task != TASK_NONE)
		return;
	end_start(session);
	if (!session->awaited)
		set_deadline(session, session->options->reading_timeout);
	begin_task(session, device, TASK_REQUEST);
	if (session->isolated) {
		wire_put(&session->transport.outbox, WIRE_REQUEST, (uint16_t)index, request,
			 sizeof(*request));
	} else {
		source_run_request(session->source, session->source_state, index, request,
				   &device->sink);
		if (!replay_fault_if_any(session, device))
			end_task(session, device);
	}
}

/* While some devices answer, the worker stays: its successor might hang as it starts. */
static void replace_if_hung(struct session *session)
{
	bool all_stuck = true;

	for (size_t i = 0; i < session->device_count; i++)
		all_stuck &= source_device_is_stuck(session->devices[i]);
	if (!all_stuck && !session->scan_task.timed_out && session->source->ops->sample)
		return;
	schedule_restart(session, 2 * SECOND);

	uint64_t start_ends_at = session->started_at + start_timeout(session);

	if (!session->has_started && session->restart_at < start_ends_at)
		session->restart_at = start_ends_at;
}

void session_expire(struct session *session)
{
	bool slow = !deadline_means_hang(&session->deadline, &session->options->limit,
					 session->clock->now());

	source_device_time_out(&session->scan_task, slow);
	for (size_t i = 0; i < session->device_count; i++)
		source_device_time_out(session->devices[i], slow);
	stop_awaiting(session, session->awaited);
	session->changed = true;
	log_printf(&session->options->logger, ACCEL_LOG_DEBUG, "%s: the deadline has passed",
		   session->source->name);
	if (slow)
		session->slow_deadline = session->deadline;
	else
		replace_if_hung(session);
}

bool session_is_slow(const struct session *session)
{
	for (size_t i = 0; i < session->device_count; i++)
		if (source_device_is_slow(session->devices[i]))
			return true;
	return source_device_is_slow(&session->scan_task);
}

void session_check_slow_tasks(struct session *session)
{
	if (!session_is_slow(session) ||
	    !deadline_means_hang(&session->slow_deadline, &session->options->limit,
				 session->clock->now()))
		return;
	session->scan_task.slow = false;
	for (size_t i = 0; i < session->device_count; i++)
		session->devices[i]->slow = false;
	session->changed = true;
	replace_if_hung(session);
}

bool session_take_out_of_memory(struct session *session)
{
	bool happened = host_take_out_of_memory(session->host) || session->scan_task.out_of_memory;

	session->scan_task.out_of_memory = false;
	for (size_t i = 0; i < session->device_count; i++) {
		happened |= session->devices[i]->out_of_memory;
		session->devices[i]->out_of_memory = false;
	}
	return happened;
}

void session_release(struct session *session)
{
	set_device_count(session, 0);
	free(session->devices);
	source_device_release(&session->scan_task);
}
