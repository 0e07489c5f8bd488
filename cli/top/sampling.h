/* SPDX-License-Identifier: MIT */
/* The thread that asks the library, so that the one that answers keys never waits for a driver. */
#pragma once

#include "common/cli.h"

struct feed;

struct snapshot {
	struct accel_sample *sample;
	struct accel_processes *processes;
	const struct accel_selection *selection; /* the feed's; NULL for all devices */

	/* The fields that are read only on request, for the device with this id; or NULL. */
	struct accel_sample *extras;
	char *extras_id;
	bool has_all_fields; /* in the sample itself */
	double began;	     /* by feed_clock() */
};

struct wishes {
	double interval;
	bool paused;
	bool topology;
	char extras_id[256]; /* empty for none */
};

/* What has come since it was last taken. Each part may be missing, and is the taker's to free. */
struct news {
	struct snapshot *snapshot;
	struct accel_topology *topology;
	struct accel_error *failure; /* nothing comes after it */
	char *notice;
};

/* Seconds since the machine started. */
double feed_clock(void);

/* Opens the machine, which asks no driver yet. NULL if it fails. */
struct feed *feed_open(const struct options *options, struct accel_error **error);
bool feed_is_live(const struct feed *feed);

/* False, with errno set, if it fails. */
bool feed_start(struct feed *feed, const struct wishes *wishes);
void feed_wish(struct feed *feed, const struct wishes *wishes);

/* It is readable when there is news. */
int feed_descriptor(const struct feed *feed);
struct news feed_take(struct feed *feed);

/* As machine_fail(), for the failure in the news. */
enum exit_status feed_fail(const struct feed *feed, struct accel_error *failure);

/* False if the thread is inside the library, perhaps for ever: then only _exit() is safe. */
bool feed_close(struct feed *feed);

void snapshot_free(struct snapshot *snapshot);
