/* SPDX-License-Identifier: MIT */
/* Drivers time processes and devices over different periods, so the parts can exceed the whole. */
#include <accelctl/sample.h>
#include <math.h>
#include <string.h>

#include "model/process.h"

typedef double amount_fn(const struct accel_process *process);

static double utilization_of(const struct accel_process *process)
{
	return isnan(process->utilization) ? 0 : process->utilization;
}

static double memory_of(const struct accel_process *process)
{
	return process->memory < 0 ? 0 : (double)process->memory;
}

/* The factor that makes the amounts fit the whole. Marks those that it changes. */
static double find_factor(struct accel_process *first, size_t count, amount_fn *amount,
			  double whole)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += amount(&first[i]);
	if (whole < 0 || sum <= whole)
		return 1;
	for (size_t i = 0; i < count; i++)
		first[i].estimated |= amount(&first[i]) > 0;
	return whole / sum;
}

size_t processes_fit_device(struct accel_process *first, size_t left, double percent, int64_t bytes)
{
	size_t count = 0;

	while (count < left && first[count].device == first->device)
		count++;

	double time_factor = find_factor(first, count, utilization_of, percent);
	double memory_factor = find_factor(first, count, memory_of, (double)bytes);

	for (size_t i = 0; i < count; i++) {
		first[i].utilization *= time_factor;
		if (first[i].memory > 0)
			first[i].memory = (int64_t)((double)first[i].memory * memory_factor);
	}
	return count;
}

/* It shares the identities and problems, and so keeps the original. NULL if memory ran out. */
static struct accel_processes *copy_list(const struct accel_processes *list)
{
	struct accel_processes *copy = processes_new(list->inventory);

	if (!copy)
		return NULL;
	copy->original = list->original ? list->original : (struct accel_processes *)list;
	atomic_fetch_add(&copy->original->references, 1);
	copy->items = calloc(list->count + 1, sizeof(*copy->items));
	if (!copy->items) {
		accel_processes_free(copy);
		return NULL;
	}
	memcpy(copy->items, list->items, list->count * sizeof(*list->items));
	memcpy(copy->gaps, list->gaps, list->inventory->device_count * sizeof(*list->gaps));
	copy->count = list->count;
	copy->seeded = list->seeded;
	return copy;
}

struct accel_processes *accel_processes_fit(const struct accel_processes *list,
					    const struct accel_sample *sample,
					    struct accel_error **error)
{
	struct accel_processes *fitted = copy_list(list);

	if (!fitted) {
		error_set_no_memory(error);
		return NULL;
	}
	for (size_t i = 0; i < fitted->count;) {
		const struct accel_device *device = fitted->items[i].device;
		const struct accel_reading *busy =
			accel_sample_get_reading(sample, device, ACCEL_FIELD_UTILIZATION);
		double percent = 100;

		if (accel_reading_get_status(busy) == ACCEL_STATUS_FRESH)
			percent = accel_reading_get_value(busy);
		i += processes_fit_device(&fitted->items[i], fitted->count - i, percent,
					  accel_device_get_usable_memory(device));
	}
	return fitted;
}
