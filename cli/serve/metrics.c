/* SPDX-License-Identifier: MIT */
#include "metrics.h"

#include <math.h>
#include <stdlib.h>

const char *partition_id(const struct accel_device *unit)
{
	return accel_device_get_parent(unit) ? accel_device_get_id(unit) : NULL;
}

static bool is_selected(const struct accel_selection *selection, const struct accel_device *device)
{
	for (size_t i = 0; selection && i < accel_selection_get_device_count(selection); i++)
		if (same_device(whole_device(accel_selection_get_device(selection, i)), device))
			return true;
	return !selection;
}

static const struct accel_device **new_list(size_t most)
{
	return must_have(calloc(most + 1, sizeof(const struct accel_device *)));
}

void round_choose_devices(struct round *round, const struct accel_selection *selection)
{
	const struct accel_inventory *inventory = accel_sample_get_inventory(round->sample);
	size_t count = accel_inventory_get_device_count(inventory), most = count;
	size_t devices = 0, partitions = 0, units = 0;

	for (size_t i = 0; i < count; i++)
		most += accel_device_get_partition_count(accel_inventory_get_device(inventory, i));
	round->devices = new_list(most);
	round->partitions = new_list(most);
	round->units = new_list(most);
	for (size_t i = 0; i < count; i++) {
		const struct accel_device *device = accel_inventory_get_device(inventory, i), *part;

		if (!is_selected(selection, device))
			continue;
		round->units[units++] = round->devices[devices++] = device;
		for (size_t j = 0; (part = accel_device_get_partition(device, j)); j++)
			round->units[units++] = round->partitions[partitions++] = part;
	}
}

void round_release(struct round *round)
{
	free(round->devices);
	free(round->partitions);
	free(round->units);
}

static bool has_status(const struct round *round, enum accel_status status)
{
	for (const struct accel_device **device = round->devices; *device; device++)
		if (count_readings(round, *device, status))
			return true;
	return false;
}

bool round_is_stale(const struct round *round)
{
	return has_status(round, ACCEL_STATUS_STALE) && !has_status(round, ACCEL_STATUS_FRESH);
}

int count_readings(const struct round *round, const struct accel_device *device,
		   enum accel_status status)
{
	int count = 0;

	for (size_t i = 0; i < round->fields->count; i++)
		count += status == accel_reading_get_status(accel_sample_get_reading(
					   round->sample, device, round->fields->items[i].field));
	return count;
}

double fresh_value(const struct round *round, const struct accel_device *unit,
		   enum accel_field field)
{
	const struct accel_reading *reading = accel_sample_get_reading(round->sample, unit, field);

	return accel_reading_get_status(reading) == ACCEL_STATUS_FRESH
		       ? accel_reading_get_value(reading)
		       : NAN;
}

const struct accel_process *next_process_on(const struct round *round,
					    const struct accel_device *unit, size_t *place)
{
	const struct accel_process *process = NULL;

	while (round->processes && (process = accel_processes_get(round->processes, (*place)++)))
		if (same_device(accel_process_get_device(process), unit))
			break;
	return process;
}
