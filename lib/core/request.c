/* SPDX-License-Identifier: MIT */
/* Putting one request to the sources of many devices at once. */
#include "core/context.h"

/* NULL unless the source knows the device and has a function for the request. */
static struct source_device *find_target(const struct accel_context *context,
					 const struct accel_device *device,
					 const struct source *source, enum request_kind kind)
{
	struct source_device *known = context_source_device(context, device, source);

	return known && source_answers(source, kind) ? known : NULL;
}

void context_post_request(struct accel_context *context, const struct accel_device *device,
			  const struct source *source, const struct source_request *request)
{
	struct source_device *known = find_target(context, device, source, request->kind);

	if (!known)
		return;
	known->requested = false;
	if (device->state == ACCEL_STATE_OK && !device->is_skipped)
		session_post_request(&context->sessions[source->id],
				     device->sources[source->id].index, request);
}

bool context_wait_requests(struct accel_context *context)
{
	sessions_wait(context->sessions, source_count);
	return !sessions_take_out_of_memory(context->sessions, source_count);
}

static enum accel_status status_of(const struct session *session, const struct source_device *known,
				   const struct accel_device *device)
{
	if (device->state == ACCEL_STATE_ASLEEP)
		return ACCEL_STATUS_ASLEEP;
	if (device->state == ACCEL_STATE_LOST || known->state == ACCEL_STATE_LOST)
		return ACCEL_STATUS_LOST;
	if (session_is_hung(session) || source_device_is_hung(known))
		return ACCEL_STATUS_TIMEOUT;
	if (known->requested && known->task == TASK_NONE && session_is_running(session))
		return ACCEL_STATUS_FRESH;
	return ACCEL_STATUS_UNAVAILABLE;
}

bool context_collect_response(struct accel_context *context, const struct accel_device *device,
			      const struct source *source, enum request_kind kind,
			      struct response *response, struct error_list *problems)
{
	static const struct attribute_list nothing;
	const struct session *session = &context->sessions[source->id];
	const struct source_device *known = find_target(context, device, source, kind);
	struct error_device where = error_device_of(device);

	*response = (struct response){ .status = ACCEL_STATUS_UNSUPPORTED, .attributes = &nothing };
	if (device->missing_source == source)
		response->status = device->missing_status;
	if (device->is_skipped)
		response->status = ACCEL_STATUS_UNAVAILABLE;
	if (!known)
		return true;
	response->status = status_of(session, known, device);
	if (!known->requested)
		return true;
	if (response->status == ACCEL_STATUS_FRESH) {
		response->attributes = &known->answer;
		response->replies = (const void *)known->replies.data;
		response->reply_count = known->replies.size / sizeof(struct reply);
	}
	if (!session_is_running(session))
		return error_list_add_all(problems, &session->scan_task.problems, &where);
	if (source_device_is_stuck(known) || known->state == ACCEL_STATE_LOST)
		return source_device_list_problems(known, problems, &where);

	/* A topology lists its inventory's problems too. */
	if (kind == REQUEST_LINKS)
		return source_device_list_task_problems(known, problems, &where);
	return error_list_add_all(problems, &known->task_problems, &where);
}
