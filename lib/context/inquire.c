/* SPDX-License-Identifier: MIT */
#include "context/inquire.h"

static bool can_answer(const struct accel_context *context, const struct accel_device *device,
		       enum origin origin)
{
	return context_slot(context, device, origin) && context->sessions[origin].source->inquire;
}

void inquiry_post(struct accel_context *context, const struct accel_device *device,
		  enum origin origin, const struct inquiry *inquiry)
{
	if (!can_answer(context, device, origin))
		return;
	context_slot(context, device, origin)->inquired = false;
	if (device->state == ACCEL_STATE_OK)
		session_post_inquiry(&context->sessions[origin], (size_t)device->slot[origin],
				     inquiry);
}

bool inquiries_wait(struct accel_context *context)
{
	bool out_of_memory = false;

	sessions_wait(context->sessions, ORIGIN_COUNT);
	for (size_t i = 0; i < ORIGIN_COUNT; i++)
		out_of_memory |= session_take_out_of_memory(&context->sessions[i]);
	return !out_of_memory;
}

static enum accel_status status_of(const struct session *session, const struct slot *slot,
				   const struct accel_device *device)
{
	if (device->state == ACCEL_STATE_ASLEEP)
		return ACCEL_STATUS_ASLEEP;
	if (device->state == ACCEL_STATE_LOST || slot->state == ACCEL_STATE_LOST)
		return ACCEL_STATUS_LOST;
	if (session_is_hung(session) || (slot_is_stuck(slot) && !*slot->crash))
		return ACCEL_STATUS_TIMEOUT;
	return slot->inquired && slot->task == TASK_NONE && session->running
		       ? ACCEL_STATUS_FRESH
		       : ACCEL_STATUS_UNAVAILABLE;
}

bool inquiry_collect(struct accel_context *context, const struct accel_device *device,
		     enum origin origin, struct response *response, struct error_list *problems)
{
	static const struct description nothing;
	const struct session *session = &context->sessions[origin];
	const struct slot *slot = context_slot(context, device, origin);
	struct error_place place = device_place(device);

	*response = (struct response){ device->silent_origin == origin ? device->silent_status
								       : ACCEL_STATUS_UNSUPPORTED,
				       &nothing, NULL, 0 };
	if (!can_answer(context, device, origin))
		return true;
	response->status = status_of(session, slot, device);
	if (!slot->inquired)
		return true;
	if (response->status == ACCEL_STATUS_FRESH)
		*response = (struct response){ ACCEL_STATUS_FRESH, &slot->answer,
					       (const void *)slot->replies.data,
					       slot->replies.size / sizeof(struct reply) };
	if (!session->running)
		return error_list_add_all(problems, &session->self.problems, &place);
	if (slot_is_stuck(slot) || slot->state == ACCEL_STATE_LOST)
		return slot_list_problems(slot, problems, &place);
	return error_list_add_all(problems, &slot->task_problems, &place);
}
