/* SPDX-License-Identifier: MIT */
/* The thread that collects at each interval. It is the only one that ever calls a driver. */
#pragma once

#include "collector.h"

enum sampler_command {
	COMMAND_NONE,
	COMMAND_RELEASE,
	COMMAND_RESUME,
	COMMAND_STOP,
};

struct sampler {
	struct collector collector;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t ordered;
	enum sampler_command command;
	enum exit_status status;
};

/* If the machine cannot be read even once, the thread complains and sends this process SIGTERM. */
void sampler_start(struct sampler *sampler, const struct settings *settings,
		   struct metrics_cache *cache);

/* Returns at once. The order is obeyed when the present sample is finished. */
void sampler_order(struct sampler *sampler, enum sampler_command command);

/* False if a driver still holds the thread. Either way, status is how the program should exit. */
bool sampler_stop(struct sampler *sampler, enum exit_status *status);
