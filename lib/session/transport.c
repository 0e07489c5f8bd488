/* SPDX-License-Identifier: MIT */
#include "session/transport.h"

#include <stdio.h>

#include "host/program.h"
#include "host/record.h"
#include "platform/platform.h"
#include "util/text.h"

#define WORKER_NAME "accelctl-worker"
#define RECEIVE_SIZE 16384

/* So that a worker that never stops talking cannot keep us past the deadline. */
#define MAX_RECEIVES 64

_Static_assert(MAX_DEVICES * sizeof(struct bus_device) <= MAX_PAYLOAD_BYTES,
	       "a scan fits a message");

bool transport_start(struct session *session)
{
	const char *chosen = session->config->worker;
	struct path program;
	char source_id[16], caller[24];

	if (chosen) {
		program = path_of("%s", chosen);
	} else if (!program_find(WORKER_NAME, &program)) {
		session_fail(session, ACCEL_ERROR_WORKER, "start", NO_NATIVE_CODE,
			     "cannot find %s; install it, or name it in ACCELCTL_WORKER",
			     program.text);
		return false;
	}

	snprintf(source_id, sizeof(source_id), "%d", (int)session->source->source_id);
	snprintf(caller, sizeof(caller), "%ld", process_id());

	const char *arguments[WORKER_ARGUMENTS + 1] = {
		[0] = program.text,
		[WORKER_SOURCE_NAME] = source_name(session->source->source_id),
		[WORKER_SOURCE_ID] = source_id,
		[WORKER_ROOT] = host_is_live(session->host) ? "live" : "rooted",
		[WORKER_CALLER] = caller,
		[WORKER_RECORDING] = host_is_recording(session->host) ? "recording" : "plain",
	};
	int error = child_spawn(
		&session->worker,
		&(struct child_options){
			.arguments = arguments,
			.extras = (file_handle[]){ host_root_handle(session->host),
						   host_recording_handle(session->host) } });

	session->handshake_done = false;
	if (error)
		session_fail(session, ACCEL_ERROR_WORKER, "start", -error,
			     "cannot start the worker %s: %s", program.text,
			     errno_text(-error).text);
	return !error;
}

void transport_stop(struct session *session)
{
	child_close(&session->worker);
	buffer_release(&session->inbox);
	buffer_release(&session->outbox);
}

static void fail_for_memory(struct session *session)
{
	session_fail(session, ACCEL_ERROR_MEMORY, NULL, NO_NATIVE_CODE, "out of memory");
}

/* What the worker was last known to be doing, if that was one thing. */
static const char *last_operation(const struct session *session)
{
	const struct source_device *busy =
		session->scan_task.task != TASK_NONE ? &session->scan_task : NULL;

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
	char operation[OPERATION_SIZE];
	int process = session->worker.pid;

	text_copy(operation, sizeof(operation), last_operation(session));

	/* Its socket closes before it can be reaped, and on a busy machine well before. */
	child_reap(&session->worker, clock_now() + 250 * MILLISECOND);

	struct fault fault = child_fault(&session->worker);

	host_record_fault(session->host, process, fault);
	session_worker_died(session, operation, fault);
}

void transport_send(struct session *session)
{
	struct buffer *outbox = &session->outbox;

	if (outbox->failed) {
		fail_for_memory(session);
		return;
	}

	/* If it has hung up, the next receive finds out why. */
	ptrdiff_t sent =
		outbox->size ? child_send(&session->worker, outbox->data, outbox->size) : 0;

	buffer_drop_front(outbox, sent < 0 ? outbox->size : (size_t)sent);
}

static bool take_task_message(struct session *session, struct source_device *device,
			      const struct wire_message *message)
{
	const char *text = wire_get_text(message);
	int32_t result;

	switch (message->type) {
	case WIRE_WAITING:
		if (text)
			text_copy(device->operation, sizeof(device->operation), text);
		return text;
	case WIRE_CRASHED:
		if (text)
			session_task_crashed(session, device, text);
		return text;
	case WIRE_DONE:
		if (!wire_get(message, &result, sizeof(result)) || result > MAX_DEVICES)
			return false;
		session_task_done(session, device, result);
		return true;
	default:
		return wire_deliver(message, &device->sink);
	}
}

static bool take_message(struct session *session, const struct wire_message *message)
{
	if (!session->handshake_done) {
		session->handshake_done = message->type == WIRE_HELLO &&
					  text_equal(wire_get_text(message), PROTOCOL_VERSION);
		return session->handshake_done;
	}
	if (message->device != WIRE_SOURCE && message->device >= session->device_count)
		return false;

	struct source_device *device = message->device == WIRE_SOURCE
					       ? &session->scan_task
					       : session->devices[message->device];

	return device->task != TASK_NONE && take_task_message(session, device, message);
}

static void take_messages(struct session *session)
{
	struct wire_message message;
	size_t offset = 0;
	int found;

	while ((found = wire_next(&session->inbox, &offset, &message)) > 0 &&
	       take_message(session, &message))
		if (!session->running)
			return;
	if (!found)
		buffer_drop_front(&session->inbox, offset);
	else if (session->handshake_done)
		session_fail(session, ACCEL_ERROR_WORKER, "worker", NO_NATIVE_CODE,
			     "the worker sent garbage");
	else
		session_fail(
			session, ACCEL_ERROR_WORKER, "start", NO_NATIVE_CODE,
			"the worker does not belong to this library, which needs " PROTOCOL_VERSION);
}

void transport_receive(struct session *session)
{
	ptrdiff_t received = RECEIVE_SIZE;

	for (int i = 0; i < MAX_RECEIVES && session->running && received == RECEIVE_SIZE; i++) {
		char *room = buffer_reserve(&session->inbox, RECEIVE_SIZE);

		if (!room) {
			fail_for_memory(session);
			return;
		}
		received = child_receive(&session->worker, room, RECEIVE_SIZE);
		if (received < 0) {
			report_death(session);
			return;
		}
		session->inbox.size += (size_t)received;
		take_messages(session);
	}
}
