/* SPDX-License-Identifier: MIT */
#include "core/request.h"

static bool can_answer(const struct accel_context *context, const struct accel_device *device,
		       enum source_id source_id, enum request_kind kind)
{
	return context_source_device(context, device, source_id) &&
	       source_answers(context->sessions[source_id].source, kind);
}

void source_request_post(struct accel_context *context, const struct accel_device *device,
			 enum source_id source_id, const struct source_request *request)
{
	if (!can_answer(context, device, source_id, request->kind))
		return;
	context_source_device(context, device, source_id)->requested = false;
	if (device->state == ACCEL_STATE_OK)
		session_post_request(&context->sessions[source_id], (size_t)device->slot[source_id],
				     request);
}

bool source_requests_wait(struct accel_context *context)
{
	bool out_of_memory = false;

	sessions_wait(context->sessions, SOURCE_COUNT);
	for (size_t i = 0; i < SOURCE_COUNT; i++)
		out_of_memory |= session_take_out_of_memory(&context->sessions[i]);
	return !out_of_memory;
}

static enum accel_status status_of(const struct session *session, const struct source_device *slot,
				   const struct accel_device *device)
{
	if (device->state == ACCEL_STATE_ASLEEP)
		return ACCEL_STATUS_ASLEEP;
	if (device->state == ACCEL_STATE_LOST || slot->state == ACCEL_STATE_LOST)
		return ACCEL_STATUS_LOST;
	if (session_is_hung(session) || (source_device_is_stuck(slot) && !*slot->crash))
		return ACCEL_STATUS_TIMEOUT;
	return slot->requested && slot->task == TASK_NONE && session->running
		       ? ACCEL_STATUS_FRESH
		       : ACCEL_STATUS_UNAVAILABLE;
}

bool source_request_collect(struct accel_context *context, const struct accel_device *device,
			    enum source_id source_id, enum request_kind kind,
			    struct response *response, struct error_list *problems)
{
	static const struct attribute_list nothing;
	const struct session *session = &context->sessions[source_id];
	const struct source_device *slot = context_source_device(context, device, source_id);
	struct error_device where = error_device_of(device);

	*response =
		(struct response){ device->missing_source == source_id ? device->missing_status
								       : ACCEL_STATUS_UNSUPPORTED,
				   &nothing, NULL, 0 };
	if (!can_answer(context, device, source_id, kind))
		return true;
	response->status = status_of(session, slot, device);
	if (!slot->requested)
		return true;
	if (response->status == ACCEL_STATUS_FRESH)
		*response = (struct response){ ACCEL_STATUS_FRESH, &slot->answer,
					       (const void *)slot->replies.data,
					       slot->replies.size / sizeof(struct reply) };
	if (!session->running)
		return error_list_add_all(problems, &session->scan_task.problems, &where);
	if (source_device_is_stuck(slot) || slot->state == ACCEL_STATE_LOST)
		return source_device_list_problems(slot, problems, &where);
	return error_list_add_all(problems, &slot->task_problems, &where);
}
