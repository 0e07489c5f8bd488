/* SPDX-License-Identifier: MIT */
#include "collector.h"

#include <string.h>

#include "waiting.h"

#define SEEDING_NANOSECONDS 100000000

static int build_query(struct collector *collector, struct accel_error **error)
{
	const struct accel_selection *selection = collector->machine.selection;
	const struct columns *fields = &collector->settings->fields;

	collector->query = must_have(accel_query_new());
	for (size_t i = 0; i < fields->count; i++)
		if (accel_query_add_field(collector->query, fields->items[i].field, error))
			return -1;
	for (size_t i = 0; selection && i < accel_selection_get_device_count(selection); i++)
		if (accel_query_add_device(collector->query,
					   accel_selection_get_device(selection, i), error))
			return -1;
	return 0;
}

/* Without --devices there is no selection, so that devices that appear later are served too. */
static int open_machine(struct collector *collector, struct accel_error **error)
{
	const struct options *options = collector->settings->options;
	struct accel_config *config = machine_configure(options, error);
	struct machine *machine = &collector->machine;

	machine->context = config ? accel_open(config, error) : NULL;
	accel_config_free(config);
	machine->inventory = machine->context ? accel_list(machine->context, error) : NULL;
	if (!machine->inventory)
		return -1;
	if (accel_inventory_is_simulated(machine->inventory))
		complain("Simulated machine: no real hardware is read.");
	if (options->devices && !(machine->selection = accel_inventory_select(
					  machine->inventory, options->devices, error)))
		return -1;
	return build_query(collector, error);
}

static bool had_problem(const struct accel_sample *sample, const struct accel_error *problem)
{
	for (size_t i = 0; sample && i < accel_sample_get_problem_count(sample); i++)
		if (!strcmp(accel_error_get_message(accel_sample_get_problem(sample, i)),
			    accel_error_get_message(problem)))
			return true;
	return false;
}

static int read_machine(struct collector *collector, struct accel_error **error)
{
	struct accel_context *context = collector->machine.context;
	struct accel_sample *sample = accel_sample(context, collector->query, error);

	if (!sample)
		return -1;

	/* A problem that lasts is told once. */
	for (size_t i = 0; i < accel_sample_get_problem_count(sample); i++)
		if (!had_problem(collector->sample, accel_sample_get_problem(sample, i)))
			complain_of_problem(accel_sample_get_problem(sample, i));
	accel_sample_free(collector->sample);
	collector->sample = sample;
	accel_processes_free(collector->processes);
	collector->processes = accel_processes_read(context, error);
	return collector->processes ? 0 : -1;
}

/* Rates need two readings, and the first page should have them however long the interval is. */
static int open_and_read(struct collector *collector, struct accel_error **error)
{
	if (open_machine(collector, error) || read_machine(collector, error))
		return -1;
	if (!accel_sample_has_seeded(collector->sample) &&
	    !accel_processes_has_seeded(collector->processes))
		return 0;
	nanosleep(&(struct timespec){ .tv_nsec = SEEDING_NANOSECONDS }, NULL);
	return read_machine(collector, error);
}

static void post_page(struct collector *collector, double duration)
{
	const struct settings *settings = collector->settings;
	struct round round = { .sample = collector->sample,
			       .processes = collector->processes,
			       .fields = &settings->fields };
	struct exposition out;

	round_choose_devices(&round, collector->machine.selection);
	if (round_is_stale(&round))
		round.processes = NULL;
	event_counts_update(&collector->events, &round);
	exposition_start(&out);
	write_identities(&out, &round);
	write_events(&out, &round, &collector->events);

	size_t lasting_size = exposition_size(&out);

	write_conditions(&out, &round);
	write_readings(&out, &round);
	if (round.processes)
		write_usage(&out, &round, settings->per_process);
	if (settings->dcgm_names)
		write_dcgm(&out, &round);
	exposition_end(&out);
	bulletin_post(collector->bulletin, out.text, out.size, lasting_size, duration);
	round_release(&round);
}

int collector_collect(struct collector *collector, struct accel_error **error)
{
	double start = seconds_on(CLOCK_MONOTONIC);

	if (collector->machine.context ? read_machine(collector, error)
				       : open_and_read(collector, error)) {
		collector_close(collector);
		return -1;
	}
	post_page(collector, seconds_on(CLOCK_MONOTONIC) - start);
	return 0;
}

bool collector_can_reopen(const struct collector *collector)
{
	const struct accel_inventory *inventory = collector->machine.inventory;

	return !inventory || accel_inventory_get_machine_kind(inventory) == ACCEL_MACHINE_LIVE ||
	       accel_inventory_get_machine_kind(inventory) == ACCEL_MACHINE_DIRECTORY;
}

void collector_close(struct collector *collector)
{
	accel_processes_free(collector->processes);
	accel_sample_free(collector->sample);
	accel_query_free(collector->query);
	machine_close(&collector->machine);
	event_counts_restart(&collector->events);
	*collector = (struct collector){ .settings = collector->settings,
					 .bulletin = collector->bulletin,
					 .events = collector->events };
}

void collector_release(struct collector *collector)
{
	collector_close(collector);
	event_counts_release(&collector->events);
}
