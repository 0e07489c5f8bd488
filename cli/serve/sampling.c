/* SPDX-License-Identifier: MIT */
#include "sampling.h"

#include <signal.h>
#include <unistd.h>

#include "common/message.h"
#include "common/thread.h"

#define RETRY_SECONDS 1

void sampler_order(struct sampler *sampler, enum sampler_command command)
{
	pthread_mutex_lock(&sampler->lock);
	sampler->command = command;
	pthread_cond_signal(&sampler->ordered);
	pthread_mutex_unlock(&sampler->lock);
}

static enum sampler_command await_order(struct sampler *sampler, double deadline)
{
	pthread_mutex_lock(&sampler->lock);
	while (!sampler->command &&
	       condition_wait_until(&sampler->ordered, &sampler->lock, deadline))
		;

	enum sampler_command command = sampler->command;

	sampler->command = COMMAND_NONE;
	pthread_mutex_unlock(&sampler->lock);
	return command;
}

/* Returns the order that ended the release, if one did. */
static enum sampler_command release_drivers(struct sampler *sampler)
{
	struct collector *collector = &sampler->collector;
	double seconds = collector->settings->release_for;
	enum sampler_command command = COMMAND_RELEASE;

	if (!collector_can_reopen(collector)) {
		print_error("a saved machine holds no driver to let go of");
		return COMMAND_NONE;
	}
	collector_close(collector);
	metrics_cache_set_state(collector->cache, SAMPLER_RELEASED);
	while (command == COMMAND_RELEASE) {
		print_error("let go of the drivers for %g s, or until SIGUSR1", seconds);
		command = await_order(sampler, seconds_on(CLOCK_MONOTONIC) + seconds);
	}
	metrics_cache_set_state(collector->cache, SAMPLER_STARTING);
	return command;
}

static bool collect_again(struct collector *collector)
{
	if (collector_collect(collector) == EXIT_OK)
		return true;
	metrics_cache_set_state(collector->cache, SAMPLER_FAILED);
	return false;
}

static void keep_collecting(struct sampler *sampler)
{
	double due = seconds_on(CLOCK_MONOTONIC);

	for (bool worked = true;; worked = collect_again(&sampler->collector)) {
		double now = seconds_on(CLOCK_MONOTONIC);

		due += worked ? sampler->collector.settings->interval : RETRY_SECONDS;
		due = due < now ? now : due;

		enum sampler_command command = await_order(sampler, due);

		if (command == COMMAND_STOP ||
		    (command == COMMAND_RELEASE && release_drivers(sampler) == COMMAND_STOP))
			return;
		if (command)
			due = seconds_on(CLOCK_MONOTONIC);
	}
}

static void *run(void *data)
{
	struct sampler *sampler = data;
	enum exit_status status = collector_collect(&sampler->collector);

	if (status != EXIT_OK) {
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
		   struct metrics_cache *cache)
{
	*sampler = (struct sampler){ .collector = { .settings = settings, .cache = cache },
				     .lock = PTHREAD_MUTEX_INITIALIZER };
	condition_init(&sampler->ordered);
	sampler->thread = thread_start(run, sampler);
}

bool sampler_stop(struct sampler *sampler, enum exit_status *status)
{
	sampler_order(sampler, COMMAND_STOP);

	bool ended = thread_join_briefly(sampler->thread);

	pthread_mutex_lock(&sampler->lock);
	*status = sampler->status;
	pthread_mutex_unlock(&sampler->lock);
	return ended;
}
