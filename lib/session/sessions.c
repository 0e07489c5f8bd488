/* SPDX-License-Identifier: MIT */
#include "session/sessions.h"

#include "platform/platform.h"
#include "session/transport.h"

void sessions_catch_up(struct session *sessions, size_t count)
{
	for (struct session *session = sessions; session < sessions + count; session++) {
		if (session->running && session->isolated)
			transport_receive(session);
		else if (session->worker.pid)
			child_reap(&session->worker, 0);
	}
}

/* Returns how many sessions are still awaited, and the first of their deadlines. */
static size_t gather_watches(struct session *sessions, size_t count, struct child_watch *watches,
			     uint64_t *deadline)
{
	size_t watched = 0;

	for (struct session *session = sessions; session < sessions + count; session++) {
		if (session->awaited)
			transport_send(session);
		if (session->awaited && session->clock->now() >= session->deadline)
			session_expire(session);
		if (!session->awaited)
			continue;
		watches[watched++] =
			(struct child_watch){ &session->worker, session->outbox.size > 0 };
		*deadline = min_u64(*deadline, session->deadline);
	}
	return watched;
}

void sessions_wait(struct session *sessions, size_t count)
{
	const struct session_clock *clock = sessions->clock;
	uint64_t notice_at = 0;

	for (;;) {
		struct child_watch watches[SOURCE_COUNT];
		uint64_t deadline = UINT64_MAX;
		size_t watched = gather_watches(sessions, count, watches, &deadline);

		if (!watched)
			return;
		if (!notice_at)
			notice_at = clock->now() + NOTICE_AFTER;
		clock->wait(watches, watched, min_u64(deadline, notice_at));

		bool notice_due = clock->now() >= notice_at;

		for (struct session *session = sessions; session < sessions + count; session++) {
			if (session->awaited)
				transport_receive(session);
			if (session->awaited && notice_due)
				config_log(session->config, ACCEL_LOG_NOTICE,
					   "still waiting for %s to answer",
					   source_name(session->source->source_id));
		}
		if (notice_due)
			notice_at = UINT64_MAX;
	}
}

void sessions_release(struct session *sessions, size_t count)
{
	struct session *session, *end = sessions + count;
	uint64_t deadline;

	for (session = sessions; session < end; session++)
		session_stop(session);
	deadline = clock_now() + session_exit_timeout(sessions);
	for (session = sessions; session < end; session++)
		if (!child_reap(&session->worker, deadline))
			child_kill(&session->worker);
	deadline = clock_now() + KILL_TIMEOUT;
	for (session = sessions; session < end; session++) {
		if (!child_reap(&session->worker, deadline))
			child_reap_async(&session->worker);
		session_release(session);
	}
}
