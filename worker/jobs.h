/* SPDX-License-Identifier: MIT */
/* A job is one slot's task. What it emits gathers in an outbox that all jobs share. */
#pragma once

#include <pthread.h>

#include "model/wire.h"
#include "sources/source.h"

struct job {
	struct sink sink;
	struct jobs *jobs;
	struct job *next; /* in the queue */
	uint16_t slot;
	enum wire_type type;
	field_set fields;
	struct inquiry inquiry;
	struct buffer bus;

	bool active; /* queued or running */
	char operation[OPERATION_SIZE];
	bool operation_is_news;
	_Atomic int ending; /* see crash.h */
	bool ending_told;
};

struct jobs {
	const struct source *source;
	struct host *host;
	void *state;

	pthread_mutex_t lock;		      /* over each job and all that follows */
	struct job *by_slot[MAX_DEVICES + 1]; /* the last is the scan */
	size_t slot_count;
	struct job *first, *last;
	size_t queued, running;
	struct buffer outbox;
};

/* Call all of these with the lock held. */

/* False if the library could not have asked for this. */
bool jobs_add(struct jobs *jobs, const struct wire_message *message);

/* Runs the first in the queue, and lets go of the lock meanwhile. */
void jobs_run_next(struct jobs *jobs);

/* Says what each unfinished job is waiting for, or how it crashed. */
void jobs_report(struct jobs *jobs);
