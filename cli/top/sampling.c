/* SPDX-License-Identifier: MIT */
#include "sampling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/device.h"
#include "common/machine.h"
#include "common/message.h"
#include "common/sampler.h"
#include "common/text.h"
#include "common/thread.h"

/* Rates need two readings, so the second comes early. */
#define SECOND_READING_AFTER 0.25

#define COMMAND_READ_TOPOLOGY 1

struct sampling {
	const struct options *options;
	struct machine machine;
	struct accel_query *query;
	bool is_live, reads_all, has_sampled;
	struct sampler sampler;
	int wakeup_fd;

	pthread_mutex_t lock; /* for all below */
	struct sampler_config config;
	struct sampler_update update;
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

/* Replaces the snapshot that the screen has not taken yet, if there is one. */
static bool take_sample(void *data)
{
	struct sampling *sampling = data;
	struct accel_error *failure = NULL;

	pthread_mutex_lock(&sampling->lock);

	struct sampler_config config = sampling->config;

	pthread_mutex_unlock(&sampling->lock);

	struct snapshot *snapshot = read_snapshot(sampling, &config, &failure);

	if (snapshot && !sampling->has_sampled &&
	    needs_second_reading(snapshot->sample, snapshot->processes))
		sampler_hurry(&sampling->sampler, SECOND_READING_AFTER);
	sampling->has_sampled = true;

	pthread_mutex_lock(&sampling->lock);
	snapshot_free(sampling->update.snapshot);
	sampling->update.snapshot = snapshot;
	sampling->update.failure = failure;
	pthread_mutex_unlock(&sampling->lock);
	eventfd_write(sampling->wakeup_fd, 1);
	return !failure;
}

static bool read_topology(void *data, int command)
{
	struct sampling *sampling = data;
	struct accel_error *failure = NULL;
	struct accel_topology *topology = accel_topology_read(sampling->machine.context, &failure);

	(void)command;
	pthread_mutex_lock(&sampling->lock);
	accel_topology_free(sampling->update.topology);
	sampling->update.topology = topology;
	sampling->update.failure = failure;
	pthread_mutex_unlock(&sampling->lock);
	eventfd_write(sampling->wakeup_fd, 1);
	return !failure;
}

struct sampling *sampling_open(const struct options *options, struct accel_error **error)
{
	static const struct sampler_ops ops = { .sample = take_sample,
						.handle_command = read_topology };
	struct sampling *sampling = check_alloc(calloc(1, sizeof(*sampling)));
	struct accel_config *config = machine_configure(options, error);

	sampling->options = options;
	sampling->wakeup_fd = -1;
	pthread_mutex_init(&sampling->lock, NULL);
	sampler_init(&sampling->sampler, &ops, sampling);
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
	return sampling->wakeup_fd >= 0 && sampler_start(&sampling->sampler, config->interval);
}

void sampling_configure(struct sampling *sampling, const struct sampler_config *config)
{
	pthread_mutex_lock(&sampling->lock);

	struct sampler_config old = sampling->config;

	sampling->config = *config;
	pthread_mutex_unlock(&sampling->lock);
	if (config->interval != old.interval || config->paused != old.paused)
		sampler_configure(&sampling->sampler, config->interval, config->paused);
	if (config->topology && !old.topology)
		sampler_send(&sampling->sampler, COMMAND_READ_TOPOLOGY);
	if (*config->extras_id && strcmp(config->extras_id, old.extras_id) != 0)
		sampler_hurry(&sampling->sampler, SECOND_READING_AFTER);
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
	if (!sampler_stop_if_idle(&sampling->sampler))
		return false;
	snapshot_free(sampling->update.snapshot);
	accel_topology_free(sampling->update.topology);
	accel_error_free(sampling->update.failure);
	free(sampling->update.notice);
	accel_query_free(sampling->query);
	machine_close(&sampling->machine);
	if (sampling->wakeup_fd >= 0)
		close(sampling->wakeup_fd);
	pthread_mutex_destroy(&sampling->lock);
	free(sampling);
	return true;
}
