/* SPDX-License-Identifier: MIT */
/*
 * Leases are advisory locks on files that are named after a device's address, so they end with the
 * last process that holds them. A partition's job shares its parent's lock, and holds its own
 * exclusively.
 */
#pragma once

#include "host/state_dir.h"
#include "model/selection.h"

/* A run within a run leases among its siblings only, since their parent holds the devices. */
#define LEASE_DEPTH_VARIABLE "ACCELCTL_LEASE_DEPTH"

struct leases {
	struct state_dir dir;
	int depth;
	bool in_scheduled_job; /* then the scheduler's own mark does not block it */
	int *fds;
	size_t count;
};

int leases_open(struct leases *leases, struct accel_error **error);
void leases_close(struct leases *leases);

bool leases_is_taken(const struct leases *leases, const struct accel_device *device);

/* All or none: 1, or 0 if another job holds one, or -1. */
int leases_take(struct leases *leases, const struct accel_selection *selection,
		struct accel_error **error);

/* For a scheduler's job, which is never refused: keeps outside runs off a whole device. */
void leases_mark(struct leases *leases, const char *key);

void leases_release(struct leases *leases);
