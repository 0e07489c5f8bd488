/* SPDX-License-Identifier: MIT */
#include "sampling.h"

#include <signal.h>
#include <unistd.h>

#include "common/thread.h"

#define RETRY_SECONDS 1

void sampler_order(struct sampler *sampler, enum order order)
{
	pthread_mutex_lock(&sampler->lock);
	sampler->order = order;
	pthread_cond_signal(&sampler->ordered);
	pthread_mutex_unlock(&sampler->lock);
}

static enum order await_order(struct sampler *sampler, double deadline)
{
	pthread_mutex_lock(&sampler->lock);
	while (!sampler->order && condition_wait_until(&sampler->ordered, &sampler->lock, deadline))
		;

	enum order order = sampler->order;

	sampler->order = ORDER_NONE;
	pthread_mutex_unlock(&sampler->lock);
	return order;
}

/* Returns the order that ended the release, if one did. */
static enum order release_drivers(struct sampler *sampler)
{
	struct collector *collector = &sampler->collector;
	double seconds = collector->settings->release_for;
	enum order order = ORDER_RELEASE;

	if (!collector_can_reopen(collector)) {
		complain("a saved machine holds no driver to let go of");
		return ORDER_NONE;
	}
	collector_close(collector);
	bulletin_set_state(collector->bulletin, SAMPLER_RELEASED);
	while (order == ORDER_RELEASE) {
		complain("let go of the drivers for %g s, or until SIGUSR1", seconds);
		order = await_order(sampler, seconds_on(CLOCK_MONOTONIC) + seconds);
	}
	bulletin_set_state(collector->bulletin, SAMPLER_STARTING);
	return order;
}

static bool collect_again(struct collector *collector)
{
	if (collector_collect(collector) == EXIT_ANSWERED)
		return true;
	bulletin_set_state(collector->bulletin, SAMPLER_FAILED);
	return false;
}

static void keep_collecting(struct sampler *sampler)
{
	double due = seconds_on(CLOCK_MONOTONIC);

	for (bool worked = true;; worked = collect_again(&sampler->collector)) {
		double now = seconds_on(CLOCK_MONOTONIC);

		due += worked ? sampler->collector.settings->interval : RETRY_SECONDS;
		due = due < now ? now : due;

		enum order order = await_order(sampler, due);

		if (order == ORDER_STOP ||
		    (order == ORDER_RELEASE && release_drivers(sampler) == ORDER_STOP))
			return;
		if (order)
			due = seconds_on(CLOCK_MONOTONIC);
	}
}

static void *run(void *data)
{
	struct sampler *sampler = data;
	enum exit_status status = collector_collect(&sampler->collector);

	if (status != EXIT_ANSWERED) {
		pthread_mutex_lock(&sampler->lock);
		sampler->status = status;
		pthread_mutex_unlock(&sampler->lock);
		kill(getpid(), SIGTERM);
	} else {
		keep_collecting(sampler);
	}
	collector_release(&sampler->collector);
	return NULL;
}

void sampler_start(struct sampler *sampler, const struct settings *settings,
		   struct bulletin *bulletin)
{
	*sampler = (struct sampler){ .collector = { .settings = settings, .bulletin = bulletin },
				     .lock = PTHREAD_MUTEX_INITIALIZER };
	condition_init(&sampler->ordered);
	sampler->thread = thread_start(run, sampler);
}

bool sampler_stop(struct sampler *sampler, enum exit_status *status)
{
	sampler_order(sampler, ORDER_STOP);

	bool ended = thread_join_briefly(sampler->thread);

	pthread_mutex_lock(&sampler->lock);
	*status = sampler->status;
	pthread_mutex_unlock(&sampler->lock);
	return ended;
}
