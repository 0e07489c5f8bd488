/* SPDX-License-Identifier: MIT */
/*
 * A session runs one source, in this process or in a worker, and keeps its slots. Tasks are posted
 * and then awaited, so that all sources work at once. One that misses its deadline is left running:
 * its slot takes no other task until it ends, and the other slots carry on.
 */
#pragma once

#include "core/config.h"
#include "host/child.h"
#include "session/source_device.h"
#include "sources/source.h"

/* How long a killed worker gets to die. */
#define KILL_TIMEOUT (50 * MILLISECOND)

/* What deadlines and back-off go by. Waiting for a process to die always takes real time. */
struct session_clock {
	uint64_t (*now)(void);
	void (*wait)(const struct child_watch *watches, size_t count, uint64_t deadline);
};

struct session {
	const struct source *source; /* NULL if it is not in use */
	const struct accel_config *config;
	struct host *host;
	const struct session_clock *clock; /* the system's, unless a test replaces it */
	bool isolated;

	struct source_device
		scan_task; /* for the scan, and for problems of the source as a whole */
	struct source_device **devices;
	size_t device_count;

	enum source_need need;
	const char *why_unneeded;
	bool running;
	bool failed;	     /* it could not start, or it stopped, and self says why */
	bool blocked;	     /* the kernel holds a killed worker, so no other may start */
	bool finished;	     /* it has no readings, and has said all that it had to */
	bool changed;	     /* since the inventory was built */
	uint64_t generation; /* counts the changes to its devices' descriptions */
	uint64_t device_set; /* what it was started for; when that changes it starts again */
	size_t awaited;
	uint64_t deadline;

	/* When a source that failed, crashed or is wholly stuck is started anew; else 0. */
	uint64_t restart_at;
	unsigned failures;

	/* In nanoseconds: how long its last start took, and its tasks since this was cleared. */
	uint64_t start_took, busy_for;
	uint64_t started_at, busy_since;
	bool starting;

	void *state; /* in this process */
	struct child worker;
	bool handshake_done;
	struct buffer inbox, outbox;
};

void session_init(struct session *session, const struct source *source,
		  const struct accel_config *config, struct host *host);

/* Starts the source if need be, scans, and describes every slot. */
void session_post_scan(struct session *session, const struct bus *bus, uint64_t timeout);

/* Does nothing if the source is not running or the slot is busy. */
void session_post_sample(struct session *session, size_t device, struct field_set fields,
			 uint64_t sample_seq);

void session_post_request(struct session *session, size_t device,
			  const struct source_request *request);

/* The deadline has passed: the tasks that are left become overdue. */
void session_expire(struct session *session);

/* Lets go of the source. What it has told stays. */
void session_stop(struct session *session);

/* In a replay, each reading shows anew what hangs or fails. */
void session_forget_stalls(struct session *session);

/* Stops a source that has no readings, once it has described its devices. */
void session_stop_if_done(struct session *session);

/* Frees what a stopped session holds. */
void session_release(struct session *session);

/* How long a worker gets to shut its library down. */
static inline uint64_t session_exit_timeout(const struct session *session)
{
	return min_u64(100 * MILLISECOND, session->config->reading_timeout / 2);
}

/* Whether the source as a whole does not answer. */
static inline bool session_is_hung(const struct session *session)
{
	return session->blocked ||
	       (source_device_is_stuck(&session->scan_task) && !*session->scan_task.crash);
}

/* Why it could not start, or 0. */
static inline enum accel_error_code session_failure(const struct session *session)
{
	return session->failed && session->scan_task.problems.count
		       ? session->scan_task.problems.items[0]->problem.code
		       : 0;
}

/* A library that was only worth a try may well be missing, or left over from other hardware. */
static inline bool session_is_absent(const struct session *session)
{
	return session->need == NEED_POSSIBLE &&
	       (session_failure(session) == ACCEL_ERROR_NO_LIBRARY ||
		session_failure(session) == ACCEL_ERROR_NO_DRIVER);
}

/* Whether an allocation failed since this was last asked. */
bool session_take_out_of_memory(struct session *session);

/* For remote.c: a task has ended, with a scan's result; or the source cannot go on. */
void session_task_done(struct session *session, struct source_device *device, int result);
void session_task_crashed(struct session *session, struct source_device *device, const char *how);
void session_worker_died(struct session *session, const char *operation, struct fault fault);
void session_fail(struct session *session, enum accel_error_code code, const char *operation,
		  int64_t native_code, const char *format, ...) PRINTF_LIKE(5);
