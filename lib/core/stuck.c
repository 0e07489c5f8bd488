/* SPDX-License-Identifier: MIT */
#include "core/stuck.h"

#include "host/record.h"
#include "util/hash.h"

static const struct hung_call *calls_in(const struct buffer *buffer, size_t *count)
{
	*count = buffer->size / sizeof(struct hung_call);
	return (const void *)buffer->data;
}

/* A capture must hold the hang itself. */
static bool uses_notes(const struct accel_context *context)
{
	return !host_records_or_replays(context->host);
}

/* The process that noted it may have had a short timeout, so it is judged by ours. */
static bool is_stuck(const struct accel_context *context, const struct hung_call *call)
{
	struct process_life life = process_get_life(call->pid);
	const struct time_limit *limit = &context->session_options.limit;

	if (life.start != call->start || !life.is_ending || (size_t)call->source >= source_count ||
	    !context->sessions[call->source].source)
		return false;

	uint64_t timeout = call->is_at_start
				   ? session_start_timeout(&context->sessions[call->source])
				   : context->session_options.reading_timeout;

	if (limit->length)
		timeout = min_u64(timeout, limit->length / 2);
	return clock_now() >= call->since + timeout;
}

bool stuck_update(struct accel_context *context)
{
	struct buffer *stuck = &context->stuck_calls;
	size_t count, kept = 0;

	if (!context->inventory && !stuck->size && uses_notes(context))
		hung_calls_load(context->host, stuck);
	if (stuck->failed) {
		buffer_release(stuck);
		return false;
	}

	struct hung_call *calls = (struct hung_call *)calls_in(stuck, &count);

	for (size_t i = 0; i < count; i++)
		if (is_stuck(context, &calls[i]))
			calls[kept++] = calls[i];
	stuck->size = kept * sizeof(*calls);
	return true;
}

const struct hung_call *stuck_on_device(const struct accel_context *context, int64_t address)
{
	size_t count;
	const struct hung_call *calls = calls_in(&context->stuck_calls, &count);

	for (size_t i = 0; address != PCI_ADDRESS_NONE && i < count; i++)
		if (calls[i].address == address)
			return &calls[i];
	return NULL;
}

const struct hung_call *stuck_in_source(const struct accel_context *context,
					const struct source *source)
{
	size_t count;
	const struct hung_call *calls = calls_in(&context->stuck_calls, &count);

	for (size_t i = 0; i < count; i++)
		if (calls[i].address == PCI_ADDRESS_NONE && calls[i].source == source->id)
			return &calls[i];
	return NULL;
}

struct strbuf stuck_describe(const struct hung_call *call)
{
	return strfmt("an earlier worker (process %d) is stuck in the driver, "
		      "which is not asked again until that process ends",
		      call->pid);
}

bool stuck_mark(const struct accel_context *context, struct accel_inventory *inventory)
{
	for (size_t i = 0; i < inventory->device_count; i++) {
		struct accel_device *device = inventory->devices[i];
		const struct hung_call *call =
			stuck_on_device(context, device->number[ATTR_PCI_ADDRESS]);

		if (!call || device->state > ACCEL_STATE_ASLEEP)
			continue;

		struct strbuf message = stuck_describe(call);
		struct error_device where = error_device_of(device);

		device->state = ACCEL_STATE_UNRESPONSIVE;
		device->missing_source = context->sessions[call->source].source;
		device->missing_status = ACCEL_STATUS_TIMEOUT;
		if (!device->is_skipped &&
		    !error_list_add(&inventory->problems,
				    &(struct problem){ .code = ACCEL_ERROR_TIMEOUT,
						       .native_code = NO_NATIVE_CODE,
						       .operation = "start",
						       .message = message.text },
				    device->missing_source, &where))
			return false;
	}
	return true;
}

static void add_hang(struct buffer *hangs, const struct session *session, enum task task,
		     int64_t address)
{
	int pid = session->transport.worker.pid;
	struct hung_call call = { .source = session->source->id,
				  .address = address,
				  .pid = pid,
				  .start = process_get_life(pid).start,
				  .since = session->slow_deadline.answered_at,
				  .is_at_start = task == TASK_SCAN || task == TASK_DESCRIBE };

	if (call.start)
		buffer_append(hangs, &call, sizeof(call));
}

static void find_hangs(const struct accel_context *context, const struct session *session,
		       struct buffer *hangs)
{
	if (source_device_is_hung(&session->scan_task)) {
		add_hang(hangs, session, TASK_SCAN, PCI_ADDRESS_NONE);
		return;
	}
	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		const struct source_device *known =
			context_source_device(context, device, session->source);

		if (known && source_device_is_hung(known) && device->number[ATTR_PCI_ADDRESS] >= 0)
			add_hang(hangs, session, known->task, device->number[ATTR_PCI_ADDRESS]);
	}
}

void stuck_note_hangs(struct accel_context *context)
{
	struct buffer hangs = { 0 };
	uint64_t hash = HASH64_SEED;
	size_t count;

	for (size_t i = 0; uses_notes(context) && i < source_count; i++)
		if (context->sessions[i].transport.worker.pid)
			find_hangs(context, &context->sessions[i], &hangs);

	const struct hung_call *calls = calls_in(&hangs, &count);

	for (size_t i = 0; i < count; i++) {
		hash = hash64(hash, &calls[i].pid, sizeof(calls[i].pid));
		hash = hash64(hash, &calls[i].address, sizeof(calls[i].address));
	}

	/* Without the note, later commands only find the hang for themselves. */
	int result = count && hash != context->noted_hangs
			     ? hung_calls_store(context->host, calls, count)
			     : 0;

	if (result)
		log_printf(&context->config->logger, ACCEL_LOG_DEBUG, "cannot note a hung call: %s",
			   errno_text(-result).text);
	context->noted_hangs = hash;
	buffer_release(&hangs);
}
