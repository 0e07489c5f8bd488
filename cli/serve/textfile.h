/* SPDX-License-Identifier: MIT */
/*
 * Keeps a file of the metrics for node_exporter. It has a thread of its own: a slow disk must not
 * delay scrapes, and a stuck sampler could not say that it is stuck.
 */
#pragma once

#include "metrics_cache.h"

struct textfile {
	const char *path;
	struct metrics_cache *cache;
	pthread_t thread;
};

/* Prints an error and returns false if no file could be written there. */
bool textfile_check(const char *path);

/* The thread ends once it has written that the sampler has stopped. */
void textfile_start(struct textfile *textfile, const char *path, struct metrics_cache *cache);
