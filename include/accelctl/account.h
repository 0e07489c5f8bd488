/* SPDX-License-Identifier: MIT */
/*
 * An account adds up what some devices have done since a mark. It hides no gap: a figure that could
 * not be had is NaN, and the time for which a reading was missing is a figure of its own.
 */
#ifndef ACCELCTL_ACCOUNT_H
#define ACCELCTL_ACCOUNT_H

#include <accelctl/health.h>
#include <accelctl/sample.h>

struct accel_account;

/* The account of one device or partition. */
struct accel_tab;

enum accel_figure {
	ACCEL_FIGURE_ENERGY,	 /* joules; of a partition, its parent's */
	ACCEL_FIGURE_ENERGY_GAP, /* the seconds that this leaves out */
	ACCEL_FIGURE_POWER_PEAK,
	ACCEL_FIGURE_UTILIZATION_MEAN, /* percent, over the time for which it is known */
	ACCEL_FIGURE_UTILIZATION_PEAK,
	ACCEL_FIGURE_UTILIZATION_GAP, /* seconds */
	ACCEL_FIGURE_MEMORY_PEAK,     /* bytes */
	ACCEL_FIGURE_IDLE,	      /* seconds at no utilisation */
	ACCEL_FIGURE_THROTTLED,	      /* seconds held back by anything but a setting */

	/* Of a job's own processes, which is never more than the device's. */
	ACCEL_FIGURE_OWN_UTILIZATION_MEAN,
	ACCEL_FIGURE_OWN_MEMORY_PEAK,
};

/* The key in JSON, such as "energy_joules"; NULL past the last. */
ACCEL_API const char *accel_figure_name(enum accel_figure figure);

/*
 * Sets the mark, on every device if the selection is NULL. The context must stay open while the
 * account is updated, and only one thread at a time may use the account.
 */
ACCEL_API struct accel_account *accel_account_begin(struct accel_context *context,
						    const struct accel_selection *selection,
						    struct accel_error **error);
ACCEL_API void accel_account_free(struct accel_account *account);

/*
 * Takes a sample and adds the time since the last. Energy from a counter needs only one update, at
 * the end. Other figures, and devices with no counter, need one about every second.
 */
ACCEL_API int accel_account_update(struct accel_account *account, struct accel_error **error);

/*
 * When the mark was set, in seconds since the Unix epoch, and the seconds from then to the last
 * update.
 */
ACCEL_API double accel_account_get_start_time(const struct accel_account *account);
ACCEL_API double accel_account_get_seconds(const struct accel_account *account);

/*
 * In joules, with each device once however many of its partitions there are. NaN if any is unknown.
 */
ACCEL_API double accel_account_get_energy(const struct accel_account *account);

/* False if a scheduled job's sampler died, which leaves its means and peaks unknown. */
ACCEL_API bool accel_account_is_complete(const struct accel_account *account);

/*
 * In the selection's order; NULL past the end. A tab belongs to its account, and changes with it.
 */
ACCEL_API const struct accel_tab *accel_account_get_tab(const struct accel_account *account,
							size_t index);

/* The device as it was at the mark. The partition is -1 for a whole device. */
ACCEL_API const char *accel_tab_get_id(const struct accel_tab *tab);
ACCEL_API const char *accel_tab_get_name(const struct accel_tab *tab);
ACCEL_API size_t accel_tab_get_index(const struct accel_tab *tab);
ACCEL_API int accel_tab_get_partition(const struct accel_tab *tab);

ACCEL_API double accel_tab_get_figure(const struct accel_tab *tab, enum accel_figure figure);

/* "counter", or "integrated" from power by trapezoid; NULL if the energy is unknown. */
ACCEL_API const char *accel_tab_get_energy_method(const struct accel_tab *tab);

/* Whether another's compute process was seen there during a job: 1, 0, or -1 if that is unknown. */
ACCEL_API int accel_tab_get_shared(const struct accel_tab *tab);

/* The worst health that it had, and the events since the mark; NULL past the last. */
ACCEL_API enum accel_health accel_tab_get_health(const struct accel_tab *tab);
ACCEL_API const struct accel_event *accel_tab_get_event(const struct accel_tab *tab, size_t index);

#endif
