/* SPDX-License-Identifier: MIT */
/* The locks in the directory "owners" that show who still looks after a journal. */
#pragma once

#include "host/state_dir.h"

/* Whether the owner is a run, of which no process is left. */
bool owner_is_dead_run(const struct state_dir *owners, const char *owner);

/*
 * A job monitor holds this lock while it tries to restore the owner's changes, and for as long as
 * it holds their leases. -ERR_AGAIN if another has it.
 */
file_handle owner_lock_retries(const char *owner);
void owner_unlock_retries(const char *owner, file_handle lock);
bool owner_is_retried(const struct state_dir *owners, const char *owner);
