/* SPDX-License-Identifier: MIT */
/* Locks that the processes of all users can see, and that nobody can remove. */
#pragma once

#include "platform/file.h"
#include "platform/trusted_file.h"

/* Numbers below 2^62, whose meaning is the caller's. */
struct lock_range {
	uint64_t start, length;
};

/*
 * Locks a range of a directory, which needs no right to write. Any number of handles can hold the
 * same range, so to be alone, lock first and then test. The lock lasts as file_lock()'s does.
 */
int range_lock(file_handle directory, struct lock_range range);
void range_unlock(file_handle directory, struct lock_range range);

/* Whether another handle holds part of the range. It takes no lock. */
bool range_is_locked(file_handle directory, struct lock_range range);

/* Whether file_lock() would have to wait. It makes no file, but holds the lock for a moment. */
bool file_is_locked(file_handle directory, const char *name, enum lock_kind wanted);

/*
 * Adds each readable user_state_path() that exists to the list: the caller's own, and for the
 * administrator those of all users. Returns 0 or -ERR_NOMEM.
 */
int user_state_paths_find(struct name_list *paths);

/* Opens a directory in one of those, if no link leads there and the right user owns it. */
file_handle user_state_open(const char *path, const char *name);
