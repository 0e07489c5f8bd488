/* SPDX-License-Identifier: MIT */
/* An account, which one process can store and another can carry on. */
#pragma once

#include "job/device_account.h"
#include "util/buffer.h"

struct accel_account {
	struct accel_context *context;
	struct accel_tab *devices;
	size_t count;
	int64_t start_time;	/* in microseconds since the Unix epoch */
	int64_t began, updated; /* in microseconds on the steady clock, as is the next */
	int64_t scanned;	/* the last process scan */
	bool knows_events;	/* it has seen the events from before it used this context */
	bool incomplete;

	/* Whose processes are the job's own: a tree, a Slurm job, or nobody's. */
	int pid;
	const char *job;
};

/* Nanoseconds from one update to the next: a tenth of a second at first, and later a second. */
uint64_t account_period(const struct accel_account *account);
