/* SPDX-License-Identifier: MIT */
#include "session/receive.h"

#include "host/record.h"
#include "session/tasks.h"
#include "util/text.h"

#define MAX_READS 64

/* A worker's channel closes before it can be reaped, and on a busy machine well before. */
#define REAP_TIMEOUT (250 * MILLISECOND)

/* What the worker was last known to be doing, if that was one thing. */
static const char *last_operation(const struct session *session)
{
	const struct source_device *busy = NULL;

	if (session->scan_task.task != TASK_NONE)
		busy = &session->scan_task;
	for (size_t i = 0; i < session->device_count; i++) {
		if (session->devices[i]->task == TASK_NONE)
			continue;
		if (busy)
			return "worker";
		busy = session->devices[i];
	}
	return busy && *busy->operation ? busy->operation : "worker";
}

static void report_death(struct session *session)
{
	struct child *worker = &session->transport.worker;
	char operation[OPERATION_SIZE];
	int process = worker->pid;

	text_copy(operation, sizeof(operation), last_operation(session));
	child_reap(worker, clock_now() + REAP_TIMEOUT);

	struct fault fault = child_fault(worker);

	host_record_fault(session->host, process, fault);
	session_worker_died(session, operation, fault);
}

static bool take_task_message(struct session *session, struct source_device *device,
			      const struct wire_message *message)
{
	const char *text = wire_get_text(message);
	int32_t result;

	switch (message->type) {
	case WIRE_WAITING:
		/* It has begun another call, so the one before has returned. */
		session_call_returned(session, device);
		if (text)
			text_copy(device->operation, sizeof(device->operation), text);
		return text;
	case WIRE_NO_THREAD:
		device->lacks_thread = true;
		return true;
	case WIRE_CRASHED:
		if (text)
			session_task_crashed(session, device, text);
		return text;
	case WIRE_DONE:
		if (!wire_get(message, &result, sizeof(result)) || result > MAX_DEVICES)
			return false;
		session_call_returned(session, device);
		session_task_done(session, device, result);
		return true;
	default:
		return wire_deliver(message, &device->sink);
	}
}

/* False if the worker could not have sent it. */
static bool take_message(struct session *session, const struct wire_message *message)
{
	struct source_device *device = &session->scan_task;

	if (message->device != WIRE_SOURCE) {
		if (message->device >= session->device_count)
			return false;
		device = session->devices[message->device];
	}
	return device->task != TASK_NONE && take_task_message(session, device, message);
}

void session_receive(struct session *session)
{
	enum transport_result result = TRANSPORT_MESSAGE;
	unsigned reads_left = MAX_READS;
	struct wire_message message;

	while (result == TRANSPORT_MESSAGE && session_is_running(session)) {
		result = transport_receive(&session->transport, &message, &reads_left);
		if (result == TRANSPORT_MESSAGE && !take_message(session, &message))
			result = TRANSPORT_GARBAGE;
	}
	switch (result) {
	case TRANSPORT_MESSAGE:
	case TRANSPORT_IDLE:
		break;
	case TRANSPORT_CLOSED:
		report_death(session);
		break;
	case TRANSPORT_NO_MEMORY:
		session_fail(session, ACCEL_ERROR_MEMORY, NULL, NO_NATIVE_CODE, "out of memory");
		break;
	case TRANSPORT_GARBAGE:
		session_fail(session, ACCEL_ERROR_WORKER, "worker", NO_NATIVE_CODE,
			     "the worker sent garbage");
		break;
	case TRANSPORT_WRONG_RELEASE:
		session_fail(
			session, ACCEL_ERROR_WORKER, "start", NO_NATIVE_CODE,
			"the worker does not belong to this library, which needs " PROTOCOL_VERSION);
		break;
	}
}
