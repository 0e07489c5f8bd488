/* SPDX-License-Identifier: MIT */
#include "session/expiry.h"

/* While some devices answer, the worker stays: its successor might hang as it starts. */
static void replace_if_hung(struct session *session)
{
	bool all_stuck = true;

	for (size_t i = 0; i < session->device_count; i++)
		all_stuck &= source_device_is_stuck(session->devices[i]) &&
			     !session->devices[i]->lacks_thread;
	if (!all_stuck && !session->scan_task.timed_out && session->source->ops->sample)
		return;
	session_schedule_restart(session, 2 * SECOND);

	uint64_t start_ends_at = session->started_at + session_start_timeout(session);

	if (!session->has_started && session->restart_at < start_ends_at)
		session->restart_at = start_ends_at;
}

void session_expire(struct session *session)
{
	bool slow = !deadline_means_hang(&session->deadline, &session->options->limit,
					 session->deadline.checked_at);

	source_device_time_out(&session->scan_task, slow);
	for (size_t i = 0; i < session->device_count; i++)
		source_device_time_out(session->devices[i], slow);
	session_stop_awaiting(session, session->awaited);
	session->changed = true;
	log_printf(&session->options->logger, ACCEL_LOG_DEBUG, "%s: the deadline has passed",
		   session->source->name);
	session->slow_deadline = session->deadline;
	if (!slow)
		replace_if_hung(session);
}

void session_check_slow_tasks(struct session *session)
{
	if (!session_is_slow(session))
		return;

	uint64_t now = session->clock->now();

	deadline_note_check(&session->slow_deadline, now);
	if (!deadline_means_hang(&session->slow_deadline, &session->options->limit, now))
		return;

	bool changed = source_device_give_up(&session->scan_task);

	for (size_t i = 0; i < session->device_count; i++)
		changed |= source_device_give_up(session->devices[i]);
	session->changed |= changed;
	if (changed)
		replace_if_hung(session);
}
