/* SPDX-License-Identifier: MIT */
#include "sampling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/device.h"
#include "common/text.h"
#include "common/thread.h"

/* Rates need two readings, so the second comes early. */
#define SECOND_READING_AFTER 0.25

struct feed {
	const struct options *options;
	struct machine machine;
	struct accel_query *query;
	bool is_live, reads_all, started;
	pthread_t thread;
	int bell;

	pthread_mutex_t lock; /* for all below */
	pthread_cond_t changed;
	struct wishes wishes;
	struct news news;
	bool topology_due, extras_due, busy, closing;
};

double feed_clock(void)
{
	return seconds_on(CLOCK_BOOTTIME);
}

void snapshot_free(struct snapshot *snapshot)
{
	if (!snapshot)
		return;
	accel_sample_free(snapshot->sample);
	accel_processes_free(snapshot->processes);
	accel_sample_free(snapshot->extras);
	free(snapshot->extras_id);
	free(snapshot);
}

static void note_message(void *data, enum accel_log_level level, const char *message)
{
	struct feed *feed = data;

	if (feed->options->verbose && !isatty(STDERR_FILENO))
		complain("%s", message);
	if (level != ACCEL_LOG_NOTICE)
		return;
	pthread_mutex_lock(&feed->lock);
	free(feed->news.notice);
	feed->news.notice = text_copy(message);
	pthread_mutex_unlock(&feed->lock);
	eventfd_write(feed->bell, 1);
}

static bool list_devices(struct feed *feed, struct accel_error **error)
{
	struct machine *machine = &feed->machine;

	if (machine_list(machine, feed->options, error))
		return false;
	feed->query = must_have(accel_query_new());

	/* A capture has them all, and a second sample would move it on to its next reading. */
	feed->reads_all =
		accel_inventory_get_machine_kind(machine->inventory) == ACCEL_MACHINE_CAPTURE;
	for (enum accel_field field = 0; feed->reads_all && accel_field_name(field); field++)
		if (accel_query_add_field(feed->query, field, error))
			return false;
	return !machine_narrow_query(machine, feed->query, error);
}

static void read_extras(struct feed *feed, struct snapshot *snapshot, const char *id)
{
	const struct accel_device *device =
		find_device_by_id(accel_sample_get_inventory(snapshot->sample), id);

	if (!device)
		return;

	struct accel_query *query = must_have(accel_query_new());
	int failed = accel_query_add_device(query, device, NULL);

	for (enum accel_field field = 0; accel_field_name(field); field++)
		if (accel_field_get_tier(field) == ACCEL_TIER_ON_REQUEST)
			failed |= accel_query_add_field(query, field, NULL);
	snapshot->extras = failed ? NULL : accel_sample(feed->machine.context, query, NULL);
	snapshot->extras_id = text_copy(id);
	accel_query_free(query);
}

static struct snapshot *read_snapshot(struct feed *feed, const struct wishes *wishes,
				      struct accel_error **error)
{
	if (!feed->machine.inventory && !list_devices(feed, error))
		return NULL;

	struct snapshot *snapshot = must_have(calloc(1, sizeof(*snapshot)));

	snapshot->began = feed_clock();
	snapshot->selection = feed->machine.selection;
	snapshot->sample = accel_sample(feed->machine.context, feed->query, error);
	if (snapshot->sample)
		snapshot->processes = accel_processes_read(feed->machine.context, error);
	if (!snapshot->processes) {
		snapshot_free(snapshot);
		return NULL;
	}
	snapshot->has_all_fields = feed->reads_all;
	if (!feed->reads_all)
		read_extras(feed, snapshot, wishes->extras_id);
	return snapshot;
}

/* Called with the lock, which it lets go meanwhile. False after a failure. */
static bool work(struct feed *feed, bool on_topology)
{
	struct wishes wishes = feed->wishes;
	struct news news = { 0 };

	*(on_topology ? &feed->topology_due : &feed->extras_due) = false;
	feed->busy = true;
	pthread_mutex_unlock(&feed->lock);
	if (on_topology)
		news.topology = accel_topology_read(feed->machine.context, &news.failure);
	else
		news.snapshot = read_snapshot(feed, &wishes, &news.failure);
	pthread_mutex_lock(&feed->lock);
	feed->busy = false;
	if (on_topology) {
		accel_topology_free(feed->news.topology);
		feed->news.topology = news.topology;
	} else {
		snapshot_free(feed->news.snapshot);
		feed->news.snapshot = news.snapshot;
	}
	feed->news.failure = news.failure;
	eventfd_write(feed->bell, 1);
	return !news.failure;
}

static bool has_seeded(const struct snapshot *snapshot)
{
	return accel_sample_has_seeded(snapshot->sample) ||
	       accel_processes_has_seeded(snapshot->processes);
}

static void *keep_reading(void *data)
{
	struct feed *feed = data;

	pthread_mutex_lock(&feed->lock);

	bool is_sound = feed->closing || work(feed, false);
	bool hurry = feed->news.snapshot && has_seeded(feed->news.snapshot);
	double last = seconds_on(CLOCK_MONOTONIC);

	while (is_sound && !feed->closing) {
		double now = seconds_on(CLOCK_MONOTONIC), wait = feed->wishes.interval;

		if ((hurry || feed->extras_due) && wait > SECOND_READING_AFTER)
			wait = SECOND_READING_AFTER;
		if (feed->topology_due) {
			is_sound = work(feed, true);
		} else if (feed->wishes.paused) {
			pthread_cond_wait(&feed->changed, &feed->lock);
		} else if (now < last + wait) {
			condition_wait_until(&feed->changed, &feed->lock, last + wait);
		} else {
			/* The beat does not drift, and after a delay it does not catch up. */
			last = now < last + 2 * wait ? last + wait : now;
			hurry = false;
			is_sound = work(feed, false);
		}
	}
	pthread_mutex_unlock(&feed->lock);
	return NULL;
}

struct feed *feed_open(const struct options *options, struct accel_error **error)
{
	struct feed *feed = must_have(calloc(1, sizeof(*feed)));
	struct accel_config *config = machine_configure(options, error);

	feed->options = options;
	feed->bell = -1;
	pthread_mutex_init(&feed->lock, NULL);
	condition_init(&feed->changed);
	if (config) {
		accel_config_set_logger(config, note_message, feed);
		feed->machine.context = accel_open(config, error);
		accel_config_free(config);
	}
	if (!feed->machine.context) {
		feed_close(feed);
		return NULL;
	}
	feed->is_live = accel_context_is_live(feed->machine.context);
	return feed;
}

bool feed_is_live(const struct feed *feed)
{
	return feed->is_live;
}

/* Signals go to the thread that draws, which must not draw on once the terminal is given back. */
bool feed_start(struct feed *feed, const struct wishes *wishes)
{
	feed->wishes = *wishes;
	feed->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	feed->started = feed->bell >= 0 && thread_try_start(&feed->thread, keep_reading, feed);
	return feed->started;
}

void feed_wish(struct feed *feed, const struct wishes *wishes)
{
	pthread_mutex_lock(&feed->lock);
	feed->topology_due |= wishes->topology && !feed->wishes.topology;
	feed->extras_due |=
		*wishes->extras_id && strcmp(wishes->extras_id, feed->wishes.extras_id) != 0;
	if (feed->topology_due || feed->extras_due || wishes->paused != feed->wishes.paused ||
	    wishes->interval != feed->wishes.interval)
		pthread_cond_signal(&feed->changed);
	feed->wishes = *wishes;
	pthread_mutex_unlock(&feed->lock);
}

int feed_descriptor(const struct feed *feed)
{
	return feed->bell;
}

struct news feed_take(struct feed *feed)
{
	eventfd_t rings;

	eventfd_read(feed->bell, &rings);
	pthread_mutex_lock(&feed->lock);

	struct news news = feed->news;

	feed->news = (struct news){ 0 };
	pthread_mutex_unlock(&feed->lock);
	return news;
}

enum exit_status feed_fail(const struct feed *feed, struct accel_error *failure)
{
	return machine_fail(&feed->machine, failure);
}

bool feed_close(struct feed *feed)
{
	pthread_mutex_lock(&feed->lock);

	bool busy = feed->busy;

	feed->closing = true;
	pthread_cond_signal(&feed->changed);
	pthread_mutex_unlock(&feed->lock);
	if (busy) {
		pthread_detach(feed->thread);
		return false;
	}
	if (feed->started)
		pthread_join(feed->thread, NULL);
	snapshot_free(feed->news.snapshot);
	accel_topology_free(feed->news.topology);
	accel_error_free(feed->news.failure);
	free(feed->news.notice);
	accel_query_free(feed->query);
	machine_close(&feed->machine);
	if (feed->bell >= 0)
		close(feed->bell);
	pthread_cond_destroy(&feed->changed);
	pthread_mutex_destroy(&feed->lock);
	free(feed);
	return true;
}
