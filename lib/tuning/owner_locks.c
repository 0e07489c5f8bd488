/* SPDX-License-Identifier: MIT */
#include "tuning/owner_locks.h"

#include "platform/shared_lock.h"
#include "util/error_numbers.h"
#include "util/text.h"

/* Locked along with the file, since a test of that would make a new monitor give way. */
#define RETRY_RANGE ((struct lock_range){ .start = 0, .length = 1 })

bool owner_is_dead_run(const struct state_dir *owners, const char *owner)
{
	if (!text_after(owner, "run-"))
		return false;

	/* Shared, so that another process's test does not look like the run. */
	int fd = state_lock(owners, owner, LOCK_SHARED, false);

	if (fd >= 0)
		state_remove(owners, owner);
	state_unlock(fd);
	return fd >= 0;
}

static struct path retry_lock_name(const char *owner)
{
	return path_of("retry-%s", owner);
}

bool owner_is_retried(const struct state_dir *owners, const char *owner)
{
	file_handle file = file_open_at(owners->fd, retry_lock_name(owner).text, OPEN_READ);
	bool is_locked = range_is_locked(file, RETRY_RANGE);

	file_close(file);
	return is_locked;
}

file_handle owner_lock_retries(const char *owner)
{
	struct state_dir owners;

	if (state_dir_open(&owners, "owners", false, NULL))
		return -ERR_ACCES;

	file_handle lock = state_lock(&owners, retry_lock_name(owner).text, LOCK_EXCLUSIVE, false);

	range_lock(lock, RETRY_RANGE);
	state_dir_close(&owners);
	return lock;
}

void owner_unlock_retries(const char *owner, file_handle lock)
{
	struct state_dir owners;

	if (lock < 0)
		return;
	if (!state_dir_open(&owners, "owners", false, NULL))
		state_remove(&owners, retry_lock_name(owner).text);
	state_dir_close(&owners);
	state_unlock(lock);
}
