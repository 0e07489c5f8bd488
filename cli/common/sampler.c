/* SPDX-License-Identifier: MIT */
#include "sampler.h"

#include <math.h>

#include "thread.h"

/* Called with the lock, which it releases during the callback. Command 0 takes a sample. */
static bool call(struct sampler *sampler, int command)
{
	bool keep_running;

	sampler->busy = true;
	pthread_mutex_unlock(&sampler->lock);
	if (command)
		keep_running = sampler->ops->handle_command(sampler->data, command);
	else
		keep_running = sampler->ops->sample(sampler->data);
	pthread_mutex_lock(&sampler->lock);
	sampler->busy = false;
	return keep_running;
}

/* Does the next thing that is due, or waits for it. Returns false to end the thread. */
static bool step(struct sampler *sampler)
{
	double now = seconds_on(CLOCK_MONOTONIC);
	double wait = sampler->interval < sampler->max_wait ? sampler->interval : sampler->max_wait;
	double due = isnan(sampler->scheduled) ? sampler->last_due + wait : sampler->scheduled;
	int command = sampler->command;

	if (command) {
		sampler->command = 0;
		return call(sampler, command);
	}
	if (sampler->paused) {
		pthread_cond_wait(&sampler->changed, &sampler->lock);
		return true;
	}
	if (now < due) {
		condition_wait_until(&sampler->changed, &sampler->lock, due);
		return true;
	}
	sampler->last_due = now < due + wait ? due : now;
	sampler->scheduled = NAN;
	sampler->max_wait = INFINITY;
	return call(sampler, 0);
}

static void *run(void *data)
{
	struct sampler *sampler = data;

	pthread_mutex_lock(&sampler->lock);

	bool keep_running = !sampler->stopping && call(sampler, 0);

	/* The first sample also starts the drivers, so the intervals count from its end. */
	sampler->last_due = seconds_on(CLOCK_MONOTONIC);
	while (keep_running && !sampler->stopping)
		keep_running = step(sampler);
	pthread_mutex_unlock(&sampler->lock);
	if (sampler->ops->finish)
		sampler->ops->finish(sampler->data);
	return NULL;
}

void sampler_init(struct sampler *sampler, const struct sampler_ops *ops, void *data)
{
	*sampler = (struct sampler){ .ops = ops,
				     .data = data,
				     .lock = PTHREAD_MUTEX_INITIALIZER,
				     .scheduled = NAN,
				     .max_wait = INFINITY };
	condition_init(&sampler->changed);
}

bool sampler_start(struct sampler *sampler, double interval)
{
	sampler->interval = interval;
	sampler->started = thread_try_start(&sampler->thread, run, sampler);
	return sampler->started;
}

static void wake_and_unlock(struct sampler *sampler)
{
	pthread_cond_signal(&sampler->changed);
	pthread_mutex_unlock(&sampler->lock);
}

void sampler_configure(struct sampler *sampler, double interval, bool paused)
{
	pthread_mutex_lock(&sampler->lock);
	sampler->interval = interval;
	sampler->paused = paused;
	wake_and_unlock(sampler);
}

void sampler_send(struct sampler *sampler, int command)
{
	pthread_mutex_lock(&sampler->lock);
	sampler->command = command;
	wake_and_unlock(sampler);
}

void sampler_schedule(struct sampler *sampler, double seconds)
{
	pthread_mutex_lock(&sampler->lock);
	sampler->scheduled = seconds_on(CLOCK_MONOTONIC) + seconds;
	wake_and_unlock(sampler);
}

void sampler_hurry(struct sampler *sampler, double seconds)
{
	pthread_mutex_lock(&sampler->lock);
	sampler->max_wait = seconds;
	wake_and_unlock(sampler);
}

/* Returns whether a callback is running. */
static bool request_stop(struct sampler *sampler)
{
	pthread_mutex_lock(&sampler->lock);

	bool busy = sampler->busy;

	sampler->stopping = true;
	wake_and_unlock(sampler);
	return busy;
}

bool sampler_stop_if_idle(struct sampler *sampler)
{
	if (request_stop(sampler)) {
		pthread_detach(sampler->thread);
		return false;
	}
	if (sampler->started)
		pthread_join(sampler->thread, NULL);
	pthread_cond_destroy(&sampler->changed);
	return true;
}

bool sampler_stop(struct sampler *sampler)
{
	request_stop(sampler);
	if (sampler->started && !thread_join_briefly(sampler->thread))
		return false;
	pthread_cond_destroy(&sampler->changed);
	return true;
}

bool needs_second_reading(const struct accel_sample *sample,
			  const struct accel_processes *processes)
{
	return accel_sample_has_seeded(sample) || accel_processes_has_seeded(processes);
}
