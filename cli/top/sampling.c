/* SPDX-License-Identifier: MIT */
#include "sampling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/device.h"
#include "common/machine.h"
#include "common/message.h"
#include "common/text.h"
#include "common/thread.h"

/* Rates need two readings, so the second comes early. */
#define SECOND_READING_AFTER 0.25

struct sampling {
	const struct options *options;
	struct machine machine;
	struct accel_query *query;
	bool is_live, reads_all, started;
	pthread_t thread;
	int wakeup_fd;

	pthread_mutex_t lock; /* for all below */
	pthread_cond_t changed;
	struct sampler_config config;
	struct sampler_update update;
	bool topology_due, extras_due, busy, closing;
};

double sampling_clock(void)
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
	struct sampling *sampling = data;

	if (sampling->options->verbose && !isatty(STDERR_FILENO))
		print_error("%s", message);
	if (level != ACCEL_LOG_NOTICE)
		return;
	pthread_mutex_lock(&sampling->lock);
	free(sampling->update.notice);
	sampling->update.notice = text_copy(message);
	pthread_mutex_unlock(&sampling->lock);
	eventfd_write(sampling->wakeup_fd, 1);
}

static bool list_devices(struct sampling *sampling, struct accel_error **error)
{
	struct machine *machine = &sampling->machine;

	if (machine_list(machine, sampling->options, error))
		return false;
	sampling->query = check_alloc(accel_query_new());

	/* A capture has them all, and a second sample would move it on to its next reading. */
	sampling->reads_all =
		accel_inventory_get_machine_kind(machine->inventory) == ACCEL_MACHINE_CAPTURE;
	for (enum accel_field field = 0; sampling->reads_all && accel_field_name(field); field++)
		if (accel_query_add_field(sampling->query, field, error))
			return false;
	return !machine_narrow_query(machine, sampling->query, error);
}

static void read_extras(struct sampling *sampling, struct snapshot *snapshot, const char *id)
{
	const struct accel_device *device =
		find_device_by_id(accel_sample_get_inventory(snapshot->sample), id);

	if (!device)
		return;

	struct accel_query *query = check_alloc(accel_query_new());
	int failed = accel_query_add_device(query, device, NULL);

	for (enum accel_field field = 0; accel_field_name(field); field++)
		if (accel_field_get_tier(field) == ACCEL_TIER_ON_REQUEST)
			failed |= accel_query_add_field(query, field, NULL);
	snapshot->extras = failed ? NULL : accel_sample(sampling->machine.context, query, NULL);
	snapshot->extras_id = text_copy(id);
	accel_query_free(query);
}

static struct snapshot *read_snapshot(struct sampling *sampling,
				      const struct sampler_config *config,
				      struct accel_error **error)
{
	if (!sampling->machine.inventory && !list_devices(sampling, error))
		return NULL;

	struct snapshot *snapshot = check_alloc(calloc(1, sizeof(*snapshot)));

	snapshot->began = sampling_clock();
	snapshot->selection = sampling->machine.selection;
	snapshot->sample = accel_sample(sampling->machine.context, sampling->query, error);
	if (snapshot->sample)
		snapshot->processes = accel_processes_read(sampling->machine.context, error);
	if (!snapshot->processes) {
		snapshot_free(snapshot);
		return NULL;
	}
	snapshot->has_all_fields = sampling->reads_all;
	if (!sampling->reads_all)
		read_extras(sampling, snapshot, config->extras_id);
	return snapshot;
}

/* Called with the lock, which it lets go meanwhile. False after a failure. */
static bool work(struct sampling *sampling, bool on_topology)
{
	struct sampler_config config = sampling->config;
	struct sampler_update update = { 0 };

	*(on_topology ? &sampling->topology_due : &sampling->extras_due) = false;
	sampling->busy = true;
	pthread_mutex_unlock(&sampling->lock);
	if (on_topology)
		update.topology = accel_topology_read(sampling->machine.context, &update.failure);
	else
		update.snapshot = read_snapshot(sampling, &config, &update.failure);
	pthread_mutex_lock(&sampling->lock);
	sampling->busy = false;
	if (on_topology) {
		accel_topology_free(sampling->update.topology);
		sampling->update.topology = update.topology;
	} else {
		snapshot_free(sampling->update.snapshot);
		sampling->update.snapshot = update.snapshot;
	}
	sampling->update.failure = update.failure;
	eventfd_write(sampling->wakeup_fd, 1);
	return !update.failure;
}

static bool has_seeded(const struct snapshot *snapshot)
{
	return accel_sample_has_seeded(snapshot->sample) ||
	       accel_processes_has_seeded(snapshot->processes);
}

static void *keep_reading(void *data)
{
	struct sampling *sampling = data;

	pthread_mutex_lock(&sampling->lock);

	bool is_sound = sampling->closing || work(sampling, false);
	bool hurry = sampling->update.snapshot && has_seeded(sampling->update.snapshot);
	double last = seconds_on(CLOCK_MONOTONIC);

	while (is_sound && !sampling->closing) {
		double now = seconds_on(CLOCK_MONOTONIC), wait = sampling->config.interval;

		if ((hurry || sampling->extras_due) && wait > SECOND_READING_AFTER)
			wait = SECOND_READING_AFTER;
		if (sampling->topology_due) {
			is_sound = work(sampling, true);
		} else if (sampling->config.paused) {
			pthread_cond_wait(&sampling->changed, &sampling->lock);
		} else if (now < last + wait) {
			condition_wait_until(&sampling->changed, &sampling->lock, last + wait);
		} else {
			/* The beat does not drift, and after a delay it does not catch up. */
			last = now < last + 2 * wait ? last + wait : now;
			hurry = false;
			is_sound = work(sampling, false);
		}
	}
	pthread_mutex_unlock(&sampling->lock);
	return NULL;
}

struct sampling *sampling_open(const struct options *options, struct accel_error **error)
{
	struct sampling *sampling = check_alloc(calloc(1, sizeof(*sampling)));
	struct accel_config *config = machine_configure(options, error);

	sampling->options = options;
	sampling->wakeup_fd = -1;
	pthread_mutex_init(&sampling->lock, NULL);
	condition_init(&sampling->changed);
	if (config) {
		accel_config_set_logger(config, note_message, sampling);
		sampling->machine.context = accel_open(config, error);
		accel_config_free(config);
	}
	if (!sampling->machine.context) {
		sampling_close(sampling);
		return NULL;
	}
	sampling->is_live = accel_context_is_live(sampling->machine.context);
	return sampling;
}

bool sampling_is_live(const struct sampling *sampling)
{
	return sampling->is_live;
}

/* Signals go to the thread that draws, which must not draw on once the terminal is given back. */
bool sampling_start(struct sampling *sampling, const struct sampler_config *config)
{
	sampling->config = *config;
	sampling->wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	sampling->started = sampling->wakeup_fd >= 0 &&
			    thread_try_start(&sampling->thread, keep_reading, sampling);
	return sampling->started;
}

void sampling_configure(struct sampling *sampling, const struct sampler_config *config)
{
	pthread_mutex_lock(&sampling->lock);
	sampling->topology_due |= config->topology && !sampling->config.topology;
	sampling->extras_due |=
		*config->extras_id && strcmp(config->extras_id, sampling->config.extras_id) != 0;
	if (sampling->topology_due || sampling->extras_due ||
	    config->paused != sampling->config.paused ||
	    config->interval != sampling->config.interval)
		pthread_cond_signal(&sampling->changed);
	sampling->config = *config;
	pthread_mutex_unlock(&sampling->lock);
}

int sampling_descriptor(const struct sampling *sampling)
{
	return sampling->wakeup_fd;
}

struct sampler_update sampling_take(struct sampling *sampling)
{
	eventfd_t wakeups;

	eventfd_read(sampling->wakeup_fd, &wakeups);
	pthread_mutex_lock(&sampling->lock);

	struct sampler_update update = sampling->update;

	sampling->update = (struct sampler_update){ 0 };
	pthread_mutex_unlock(&sampling->lock);
	return update;
}

enum exit_status sampling_fail(const struct sampling *sampling, struct accel_error *failure)
{
	return machine_fail(&sampling->machine, failure);
}

bool sampling_close(struct sampling *sampling)
{
	pthread_mutex_lock(&sampling->lock);

	bool busy = sampling->busy;

	sampling->closing = true;
	pthread_cond_signal(&sampling->changed);
	pthread_mutex_unlock(&sampling->lock);
	if (busy) {
		pthread_detach(sampling->thread);
		return false;
	}
	if (sampling->started)
		pthread_join(sampling->thread, NULL);
	snapshot_free(sampling->update.snapshot);
	accel_topology_free(sampling->update.topology);
	accel_error_free(sampling->update.failure);
	free(sampling->update.notice);
	accel_query_free(sampling->query);
	machine_close(&sampling->machine);
	if (sampling->wakeup_fd >= 0)
		close(sampling->wakeup_fd);
	pthread_cond_destroy(&sampling->changed);
	pthread_mutex_destroy(&sampling->lock);
	free(sampling);
	return true;
}
