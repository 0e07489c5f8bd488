/* SPDX-License-Identifier: MIT */
/* Undoing the changes that journals record. The caller holds the context's lock. */
#pragma once

#include "core/core.h"
#include "tuning/journal_store.h"

/* Which changes to undo, beyond those that are abandoned. */
struct restore_filter {
	const struct accel_selection *selection; /* NULL for all devices */
	const char *only_owner;			 /* then no other's are, abandoned or not */
	bool only_pending;			 /* of that owner's */
	bool manual, jobs;
};

/* Whether restore_journals() would find a dead run's changes. It needs no lock. */
bool restore_finds_dead_run(const struct journal_store *store, const struct accel_context *context);

/* The store is locked, unless a live run restores its own. Returns how many devices were restored,
 * or -1. */
int restore_journals(struct journal_store *store, struct accel_context *context,
		     const struct restore_filter *filter, struct accel_error **error);

/*
 * A call that timed out can still take effect. So our workers that pending changes name are ended,
 * and whoever tries next waits for that.
 */
void restore_stop_writers(struct accel_context *context, const struct journal *journal);
