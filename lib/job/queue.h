/* SPDX-License-Identifier: MIT */
/*
 * The queue of waiting jobs. Each has a ticket in the lease directory, whose name gives its place
 * and whose lines say what it needs. Nobody holds a lock that another waits for, and the ticket of
 * a job that is stopped or has ended does not count.
 */
#pragma once

#include "job/lease.h"
#include "platform/live_file.h"

struct queue {
	const struct leases *leases;
	char prefix[32], name[80];
	struct live_file *ticket; /* NULL until this job has joined */
	struct buffer text;
	bool is_last; /* as of the latest reading */
};

/* The time of this call gives the job's place. A job that never joins can still read. */
void queue_init(struct queue *queue, const struct leases *leases);
void queue_release(struct queue *queue);

/*
 * Writes the ticket, unless it is in place and says the same. Call it at least once a second.
 * Returns 0 or a negative error number.
 */
int queue_join(struct queue *queue, const struct buffer *needs);

/* Appends the needs of the jobs ahead, in their order. False if memory ran out. */
bool queue_read_ahead(struct queue *queue, struct buffer *needs);
