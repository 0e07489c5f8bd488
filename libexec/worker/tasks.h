/* SPDX-License-Identifier: MIT */
/* The worker's tasks, at most one for each slot. What they emit gathers in one outbox. */
#pragma once

#include "model/fault.h"
#include "model/wire.h"
#include "platform/platform.h"
#include "sources/source.h"

struct task {
	struct sink sink;
	struct tasks *tasks;
	struct task *next; /* in the queue */
	uint16_t device;
	enum wire_type type;
	struct field_set fields;
	struct source_request request;
	struct buffer bus;

	bool active; /* queued or running */
	char operation[OPERATION_SIZE];
	bool operation_is_news;
	_Atomic enum fault_kind ending; /* see crash.h */
	bool ending_told;
	bool no_thread_told;
};

struct tasks {
	const struct source *source;
	struct host *host;
	void *state;
	int watchdog_error; /* if it could not start, no scan succeeds */

	struct mutex lock;			 /* over each task and all that follows */
	struct task *by_device[MAX_DEVICES + 1]; /* the last is the scan */
	size_t device_count;
	struct task *first, *last;
	size_t queued, running;
	struct buffer outbox;
};

/* Call all of these with the lock held. */

/* False if the library could not have asked for this. */
bool tasks_add(struct tasks *tasks, const struct wire_message *message);

/* Runs the first in the queue, and releases the lock meanwhile. */
void tasks_run_next(struct tasks *tasks);

/* Says what each unfinished task is waiting for, or how it crashed. */
void tasks_report(struct tasks *tasks);

/* Says that those in the queue wait for a thread, so that they are not taken for hung. */
void tasks_report_no_thread(struct tasks *tasks);
