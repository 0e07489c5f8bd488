/* SPDX-License-Identifier: MIT */
/*
 * Where the sampler posts its latest page and others fetch it. The lock is never held over a call
 * that can block, which is why a scrape never waits for a driver.
 */
#pragma once

#include <pthread.h>

#include "exposition.h"

enum sampler_state {
	SAMPLER_STARTING,
	SAMPLER_SAMPLING,
	SAMPLER_RELEASED, /* it has let go of the drivers */
	SAMPLER_STUCK,	  /* its next page is overdue */
	SAMPLER_FAILED,
	SAMPLER_STOPPED,
};

struct page;

struct bulletin {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	double shelf_life; /* seconds for which a page's readings are served */
	struct page *page;
	enum sampler_state state;
	double posted, unix_time, duration;
	uint64_t pages, changes;
};

/* The whole answer to one scrape: the sampler's state as of now, and then some of its page. */
struct snapshot {
	enum sampler_state state;
	struct {
		char *text;
		size_t size;
	} parts[2];
	struct page *page;
};

void bulletin_init(struct bulletin *bulletin, double shelf_life);
void bulletin_release(struct bulletin *bulletin);

/* Takes over the text. Its first lasting_size bytes stay true when its readings have grown old. */
void bulletin_post(struct bulletin *bulletin, char *text, size_t size, size_t lasting_size,
		   double duration);

/* Nothing follows SAMPLER_STOPPED. */
void bulletin_set_state(struct bulletin *bulletin, enum sampler_state state);

/* Waits for a change that is not yet seen, or until the page is overdue. */
void bulletin_await(struct bulletin *bulletin, uint64_t *seen);

void snapshot_take(struct snapshot *snapshot, struct bulletin *bulletin);
void snapshot_release(struct snapshot *snapshot);

const char *sampler_state_name(enum sampler_state state);
