/* SPDX-License-Identifier: MIT */
/* What callers see of one device's account. */
#include <math.h>

#include "job/device_account.h"

static double unscaled(int64_t number, double scale)
{
	return number < 0 ? NAN : (double)number / scale;
}

static double mean(int64_t area, int64_t time)
{
	return time > 0 ? (double)(int64_t)((double)area / (double)time * 1e3 + 0.5) / 1e3 : NAN;
}

/* The job's share and the device's total are read at different moments. */
static double at_most(double share, double total)
{
	return share > total ? total : share;
}

static const char *energy_method(const struct accel_tab *tab)
{
	if (tab->counter_moved)
		return "counter";
	return tab->integral_gap < tab->busy_time + tab->busy_gap ? "integrated" : NULL;
}

static double figure_of(const struct accel_tab *tab, enum accel_figure figure)
{
	switch (figure) {
	case ACCEL_FIGURE_ENERGY:
		if (tab->counter_moved)
			return unscaled(tab->energy + tab->pending, 1e3);
		return energy_method(tab) ? unscaled(tab->integral, 1e3) : NAN;
	case ACCEL_FIGURE_ENERGY_GAP:
		if (tab->counter_moved)
			return unscaled(tab->energy_gap + tab->pending_gap, MICROSECONDS);
		return unscaled(tab->integral_gap, MICROSECONDS);
	case ACCEL_FIGURE_POWER_PEAK:
		return unscaled(tab->power_peak, 1e3);
	case ACCEL_FIGURE_UTILIZATION_MEAN:
		return mean(tab->busy, tab->busy_time);
	case ACCEL_FIGURE_UTILIZATION_PEAK:
		return unscaled(tab->busy_peak, 1e3);
	case ACCEL_FIGURE_UTILIZATION_GAP:
		return unscaled(tab->busy_gap, MICROSECONDS);
	case ACCEL_FIGURE_MEMORY_PEAK:
		return unscaled(tab->memory_peak, 1);
	case ACCEL_FIGURE_IDLE:
		return tab->busy_time ? unscaled(tab->idle_time, MICROSECONDS) : NAN;
	case ACCEL_FIGURE_THROTTLED:
		return unscaled(tab->throttled_time, MICROSECONDS);
	case ACCEL_FIGURE_OWN_UTILIZATION_MEAN:
		return at_most(mean(tab->own_busy, tab->own_time), mean(tab->busy, tab->busy_time));
	case ACCEL_FIGURE_OWN_MEMORY_PEAK:
		return at_most(unscaled(tab->own_memory_peak, 1), unscaled(tab->memory_peak, 1));
	}
	return NAN;
}

const char *accel_tab_get_energy_method(const struct accel_tab *tab)
{
	struct accel_tab current = device_account_preview(tab);

	return energy_method(&current);
}

double accel_tab_get_figure(const struct accel_tab *tab, enum accel_figure figure)
{
	struct accel_tab current = device_account_preview(tab);

	return figure_of(&current, figure);
}

const char *accel_figure_name(enum accel_figure figure)
{
	static const char *const names[] = {
		[ACCEL_FIGURE_ENERGY] = "energy_joules",
		[ACCEL_FIGURE_ENERGY_GAP] = "energy_gap_seconds",
		[ACCEL_FIGURE_POWER_PEAK] = "power_peak_watts",
		[ACCEL_FIGURE_UTILIZATION_MEAN] = "utilization_mean_percent",
		[ACCEL_FIGURE_UTILIZATION_PEAK] = "utilization_peak_percent",
		[ACCEL_FIGURE_UTILIZATION_GAP] = "utilization_gap_seconds",
		[ACCEL_FIGURE_MEMORY_PEAK] = "memory_peak_bytes",
		[ACCEL_FIGURE_IDLE] = "idle_seconds",
		[ACCEL_FIGURE_THROTTLED] = "throttled_seconds",
		[ACCEL_FIGURE_OWN_UTILIZATION_MEAN] = "own_utilization_mean_percent",
		[ACCEL_FIGURE_OWN_MEMORY_PEAK] = "own_memory_peak_bytes",
	};

	return NAME_IN(names, figure);
}

const char *accel_tab_get_id(const struct accel_tab *tab)
{
	return tab->id;
}

const char *accel_tab_get_name(const struct accel_tab *tab)
{
	return tab->name;
}

size_t accel_tab_get_index(const struct accel_tab *tab)
{
	return (size_t)tab->index;
}

int accel_tab_get_partition(const struct accel_tab *tab)
{
	return (int)tab->partition;
}

int accel_tab_get_shared(const struct accel_tab *tab)
{
	return (int)tab->shared;
}

enum accel_health accel_tab_get_health(const struct accel_tab *tab)
{
	return (enum accel_health)tab->health;
}

const struct accel_event *accel_tab_get_event(const struct accel_tab *tab, size_t index)
{
	return index < tab->events.count ? &tab->events.items[index] : NULL;
}
