/* SPDX-License-Identifier: MIT */
#include "metrics_cache.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/thread.h"

/* Scrapes send it without a copy, so it lives until the slowest of them has done. */
struct page {
	atomic_uint holders;
	char *text;
	size_t size, lasting_size;
};

const char *sampler_state_name(enum sampler_state state)
{
	static const char *const names[] = { "starting", "sampling", "released",
					     "stuck",	 "failed",   "stopped" };

	return (size_t)state < ARRAY_SIZE(names) ? names[state] : NULL;
}

static void page_drop(struct page *page)
{
	if (!page || --page->holders)
		return;
	free(page->text);
	free(page);
}

void bulletin_init(struct bulletin *bulletin, double shelf_life)
{
	*bulletin = (struct bulletin){ .lock = PTHREAD_MUTEX_INITIALIZER,
				       .shelf_life = shelf_life,
				       .unix_time = NAN,
				       .duration = NAN };
	condition_init(&bulletin->changed);
}

void bulletin_release(struct bulletin *bulletin)
{
	page_drop(bulletin->page);
	pthread_cond_destroy(&bulletin->changed);
}

static void announce(struct bulletin *bulletin, enum sampler_state state)
{
	if (bulletin->state != SAMPLER_STOPPED)
		bulletin->state = state;
	bulletin->changes++;
	pthread_cond_broadcast(&bulletin->changed);
}

void bulletin_post(struct bulletin *bulletin, char *text, size_t size, size_t lasting_size,
		   double duration)
{
	struct page *page = must_have(malloc(sizeof(*page))), *earlier;

	atomic_init(&page->holders, 1);
	page->text = text;
	page->size = size;
	page->lasting_size = lasting_size;

	pthread_mutex_lock(&bulletin->lock);
	earlier = bulletin->page;
	bulletin->page = page;
	bulletin->posted = seconds_on(CLOCK_MONOTONIC);
	bulletin->unix_time = seconds_on(CLOCK_REALTIME);
	bulletin->duration = duration;
	bulletin->pages++;
	announce(bulletin, SAMPLER_SAMPLING);
	pthread_mutex_unlock(&bulletin->lock);
	page_drop(earlier);
}

void bulletin_set_state(struct bulletin *bulletin, enum sampler_state state)
{
	pthread_mutex_lock(&bulletin->lock);
	announce(bulletin, state);
	pthread_mutex_unlock(&bulletin->lock);
}

void bulletin_await(struct bulletin *bulletin, uint64_t *seen)
{
	double deadline = seconds_on(CLOCK_MONOTONIC) + bulletin->shelf_life;

	pthread_mutex_lock(&bulletin->lock);
	while (*seen == bulletin->changes &&
	       condition_wait_until(&bulletin->changed, &bulletin->lock, deadline))
		;
	*seen = bulletin->changes;
	pthread_mutex_unlock(&bulletin->lock);
}

static void write_state(struct snapshot *snapshot, uint64_t pages, double unix_time,
			double duration)
{
	struct exposition out;

	exposition_start(&out);
	family(&out, "accel_build_info", "The release of accelctl");
	series(&out, LABELS("version", accel_version()), 1);
	family(&out, "accel_sampler_state", "What the sampler is doing; readings need 'sampling'");
	for (enum sampler_state state = 0; sampler_state_name(state); state++)
		series(&out, LABELS("state", sampler_state_name(state)), state == snapshot->state);
	family(&out, "accel_samples_total", "Samples taken");
	series(&out, NULL, (double)pages);
	family(&out, "accel_sample_timestamp_seconds", "When the latest sample was finished");
	series(&out, NULL, unix_time);
	family(&out, "accel_sample_duration_seconds", "How long the latest sample took");
	series(&out, NULL, duration);
	exposition_end(&out);
	snapshot->parts[0].text = out.text;
	snapshot->parts[0].size = out.size;
}

void snapshot_take(struct snapshot *snapshot, struct bulletin *bulletin)
{
	pthread_mutex_lock(&bulletin->lock);

	struct page *page = bulletin->page;
	uint64_t pages = bulletin->pages;
	double unix_time = bulletin->unix_time, duration = bulletin->duration;

	*snapshot = (struct snapshot){ .state = bulletin->state, .page = page };
	if (page)
		page->holders++;
	if (bulletin->state == SAMPLER_SAMPLING &&
	    seconds_on(CLOCK_MONOTONIC) >= bulletin->posted + bulletin->shelf_life)
		snapshot->state = SAMPLER_STUCK;
	pthread_mutex_unlock(&bulletin->lock);

	write_state(snapshot, pages, unix_time, duration);
	if (!page)
		return;
	snapshot->parts[1].text = page->text;
	snapshot->parts[1].size =
		snapshot->state == SAMPLER_SAMPLING ? page->size : page->lasting_size;
}

void snapshot_release(struct snapshot *snapshot)
{
	free(snapshot->parts[0].text);
	page_drop(snapshot->page);
	*snapshot = (struct snapshot){ 0 };
}
