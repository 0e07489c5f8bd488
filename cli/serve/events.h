/* SPDX-License-Identifier: MIT */
/* Counts of events. A context keeps only the latest few, and forgets them when it is closed. */
#pragma once

#include "metrics.h"

struct event_counts {
	struct device_events *devices;
	size_t count;
};

void event_counts_update(struct event_counts *counts, const struct collection *collection);

/* Notes that the next collection comes from a new context. */
void event_counts_restart(struct event_counts *counts);
void event_counts_release(struct event_counts *counts);

void write_events(struct exposition *out, const struct collection *collection,
		  const struct event_counts *counts);
