/* SPDX-License-Identifier: MIT */
#include "job/lease.h"

#include <string.h>

#include "platform/platform.h"
#include "util/text.h"

#define MAX_LEASE_DEPTH 64
#define MARK_PREFIX "scheduled_"

int leases_open(struct leases *leases, struct accel_error **error)
{
	const char *depth = environment_get(LEASE_DEPTH_VARIABLE);

	*leases = (struct leases){ .depth = depth ? text_numbered(depth, "") : 0 };
	if (leases->depth < 0 || leases->depth > MAX_LEASE_DEPTH)
		leases->depth = 0;
	leases->in_scheduled_job = leases->depth || environment_get("SLURM_JOB_ID");
	return state_dir_open(&leases->dir, "leases", true, error);
}

void leases_release(struct leases *leases)
{
	while (leases->count)
		state_unlock(leases->fds[--leases->count]);
}

void leases_close(struct leases *leases)
{
	leases_release(leases);
	free(leases->fds);
	leases->fds = NULL;
	state_dir_close(&leases->dir);
}

/* Such as "0000:1a:00.0", "0000:1a:00.0+2" for a partition, and "1_0000:1a:00.0" within a run. */
static struct path name_of(const char *key, const char *prefix)
{
	struct path name = path_of("%s%.100s", prefix, key);

	for (char *at = name.text; *at; at++)
		if (!state_name_is_valid((char[]){ 'x', *at, '\0' }) ||
		    (at == name.text && *at == '.'))
			*at = *at == '/' ? '+' : '_';
	return name;
}

static struct path lease_name(const struct leases *leases, const struct accel_device *device)
{
	return name_of(device->key, leases->depth ? strfmt("%d_", leases->depth).text : "");
}

static bool is_locked(const struct leases *leases, const char *name, enum lock_kind wanted)
{
	int fd = state_lock(&leases->dir, name, wanted, false);

	state_unlock(fd);
	return fd == -ERR_AGAIN;
}

bool leases_is_taken(const struct leases *leases, const struct accel_device *device)
{
	if (device->parent &&
	    is_locked(leases, lease_name(leases, device->parent).text, LOCK_SHARED))
		return true;
	return is_locked(leases, lease_name(leases, device).text, LOCK_EXCLUSIVE) ||
	       (!leases->in_scheduled_job &&
		is_locked(leases, name_of(device_whole(device)->key, MARK_PREFIX).text,
			  LOCK_EXCLUSIVE));
}

static int hold(struct leases *leases, const char *name, enum lock_kind kind, bool waits)
{
	int *fds = array_make_room(leases->fds, leases->count, sizeof(*fds));

	if (!fds)
		return -ERR_NOMEM;
	leases->fds = fds;

	int fd = state_lock(&leases->dir, name, kind, waits);

	if (fd >= 0)
		fds[leases->count++] = fd;
	return fd < 0 ? fd : 0;
}

int leases_take(struct leases *leases, const struct accel_selection *selection,
		struct accel_error **error)
{
	for (size_t i = 0; i < selection->count; i++) {
		const struct accel_device *device = selection->devices[i];
		struct path name = lease_name(leases, device);
		int result = 0;

		if (device->parent)
			result = hold(leases, lease_name(leases, device->parent).text, LOCK_SHARED,
				      false);
		if (!result)
			result = hold(leases, name.text, LOCK_EXCLUSIVE, false);
		if (!result)
			continue;
		leases_release(leases);
		if (result == -ERR_AGAIN)
			return 0;
		return error_set_errno(error, -result, "lease", "cannot lease %s/%s",
				       leases->dir.path.text, name.text);
	}
	return 1;
}

/* Another process holds it exclusively only for the moment that it takes to test it. */
void leases_mark(struct leases *leases, const char *key)
{
	for (int tries = 0; tries < 20 && hold(leases, name_of(key, MARK_PREFIX).text, LOCK_SHARED,
					       false) == -ERR_AGAIN;
	     tries++)
		clock_sleep(MILLISECOND);
}
