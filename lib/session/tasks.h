/* SPDX-License-Identifier: MIT */
/*
 * A session's tasks. They are posted and then awaited, so that all sources work at once. One that
 * misses its deadline is left running: its device takes no other task until it ends, and the other
 * devices go on.
 */
#pragma once

#include "session/session.h"

/*
 * Starts the source if need be, scans, and describes every device. A library always has the start
 * timeout to start. One that was hung is awaited that long only with await_hung; otherwise it
 * goes on starting after a reading timeout, and counts as hung until it has.
 */
void session_post_scan(struct session *session, const struct bus *bus, bool await_hung);

/* Each does nothing if the source is not running or the device is busy. */
void session_post_sample(struct session *session, size_t index, struct field_set fields,
			 uint64_t sample_seq);
void session_post_request(struct session *session, size_t index,
			  const struct source_request *request);

/* Sends what it can of the posted tasks to the worker. */
void session_send(struct session *session);

/* For receive.c: a call has returned, or a task has ended. */
void session_call_returned(struct session *session, struct source_device *device);
void session_task_done(struct session *session, struct source_device *device, int result);
void session_task_crashed(struct session *session, struct source_device *device, const char *how);
