/* SPDX-License-Identifier: MIT */
/*
 * The sampling thread of 'top' and 'serve'. Only it calls the library, so a driver that hangs
 * blocks neither keys nor scrapes. Samples do not drift, and missed ones are not made up.
 */
#pragma once

#include <pthread.h>

#include "cli.h"

/* These run on the thread, without its lock. The thread ends when one returns false. */
struct sampler_ops {
	bool (*sample)(void *data);
	bool (*handle_command)(void *data, int command);
	void (*finish)(void *data); /* optional; the last call on the thread */
};

/* The members are private. */
struct sampler {
	const struct sampler_ops *ops;
	void *data;
	pthread_t thread;
	bool started;

	pthread_mutex_t lock; /* for all below */
	pthread_cond_t changed;
	double interval;
	double last_due;  /* when the last sample was due, on CLOCK_MONOTONIC */
	double scheduled; /* from sampler_schedule(), or NaN */
	double max_wait;  /* from sampler_hurry(), or infinity */
	int command;
	bool paused, busy, stopping;
};

void sampler_init(struct sampler *sampler, const struct sampler_ops *ops, void *data);

/* The first sample starts at once, even if paused. Returns false, with errno set, on failure. */
bool sampler_start(struct sampler *sampler, double interval);

/* Any thread may call the next four, and so may the callbacks. They return at once. */
void sampler_configure(struct sampler *sampler, double interval, bool paused);

/* Handles the command, which is not 0, before the next sample. It replaces one that is waiting. */
void sampler_send(struct sampler *sampler, int command);

/* Takes the next sample this many seconds from now, whatever the interval is. */
void sampler_schedule(struct sampler *sampler, double seconds);

/* Takes the next sample at most this many seconds after the last. */
void sampler_hurry(struct sampler *sampler, double seconds);

/*
 * Ends the thread. The first gives up at once if a callback is running, the second after half a
 * second. If they return false, the thread still uses its data, and only _exit() is safe.
 */
bool sampler_stop_if_idle(struct sampler *sampler);
bool sampler_stop(struct sampler *sampler);

/* Whether a rate is still unknown because it needs a second reading. */
bool needs_second_reading(const struct accel_sample *sample,
			  const struct accel_processes *processes);
