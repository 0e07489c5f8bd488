/* SPDX-License-Identifier: MIT */
/* All the journals of one machine, in the state directory. These functions return 0 or -1. */
#pragma once

#include "host/state_dir.h"
#include "tuning/journal.h"

struct shelf {
	struct state_dir area, owners;
	int lock;
	struct host *host;
	char machine[MACHINE_NAME_SIZE];
	char boot[BOOT_ID_SIZE];

	struct journal *journals; /* of this boot */
	size_t count;
	struct error_list unreadable; /* a problem for each of the others */
};

/* Reads nothing yet. It must be closed even if this fails. */
int shelf_open(struct shelf *shelf, struct host *host, struct accel_error **error);
void shelf_close(struct shelf *shelf);

/* Whether it may hold a journal of this owner, or of any if that is NULL. Takes no lock. */
bool shelf_may_hold(const struct shelf *shelf, const char *owner);

/* Reads the journals for a look, and changes nothing. */
int shelf_read(struct shelf *shelf, struct accel_error **error);

/*
 * Waits until nobody else is changing clocks, and keeps it so until it is closed. Then reads the
 * journals, and drops those of an earlier boot.
 */
int shelf_take(struct shelf *shelf, struct accel_error **error);

/* The owner's journal, which may be new and empty. NULL if memory ran out. It moves the others. */
struct journal *shelf_journal_of(struct shelf *shelf, const char *owner);

/* Durably. One that is empty is removed. */
int shelf_save(struct shelf *shelf, const struct journal *journal, struct accel_error **error);

/* Whether the owner is a run, of which no process is left. */
bool shelf_owner_is_dead(struct shelf *shelf, const char *owner);

/* Fails with the first journal that could not be read; only the owner's counts, unless NULL. */
int shelf_check(const struct shelf *shelf, const char *owner, struct accel_error **error);
