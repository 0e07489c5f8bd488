/* SPDX-License-Identifier: MIT */
/*
 * A job holds some devices for a process: it leases them, sets their clocks, keeps their account,
 * and puts them back. "accelctl run" is these calls, in the order in which they stand here. One
 * thread at a time may use a job, and its context must stay open until it is freed.
 */
#ifndef ACCELCTL_JOB_H
#define ACCELCTL_JOB_H

#include <accelctl/account.h>
#include <accelctl/clocks.h>
#include <accelctl/pick.h>

struct accel_job;

/* Restores what runs that died have left changed. Call it before planning a change. It is cheap. */
ACCEL_API int accel_job_recover(struct accel_context *context, struct accel_error **error);

/*
 * Picks among the devices that this process sees and that no other job holds, those with no compute
 * process first, and leases them. If only other jobs stand in the way it waits its turn, for at
 * most this many seconds, or for ever if they are negative. A capture or a saved file has no
 * leases.
 */
ACCEL_API struct accel_job *accel_job_reserve(struct accel_context *context,
					      const struct accel_request *request,
					      double wait_seconds, struct accel_error **error);

ACCEL_API const struct accel_selection *accel_job_get_selection(const struct accel_job *job);

/* What its user should be told, a line each, such as that a device is shared. NULL past the end. */
ACCEL_API const char *accel_job_get_notice(const struct accel_job *job, size_t index);

/*
 * The variables for its process. The name is NULL past the end, and a NULL value means to unset it.
 */
ACCEL_API const char *accel_job_get_variable(const struct accel_job *job, size_t index);
ACCEL_API const char *accel_job_get_value(const struct accel_job *job, size_t index);

/*
 * The devices' CPUs that this process may use, in the kernel's form; NULL if that would narrow
 * nothing.
 */
ACCEL_API const char *accel_job_get_cpus(const struct accel_job *job);

/*
 * Starts a guardian, applies the tuning, which may be NULL, and opens the account. The process is a
 * child that you hold back until this returns; if binds, it is put on the job's CPUs. Should you
 * die, the guardian keeps the leases until that process ends, and then restores the clocks.
 */
ACCEL_API int accel_job_start(struct accel_job *job, const struct accel_tuning *tuning, int pid,
			      bool binds, struct accel_error **error);

/* Updates the account if that is due. Returns the seconds until it next is. */
ACCEL_API double accel_job_update(struct accel_job *job);

/*
 * Closes the account, restores the clocks and ends the leases. -1 if a device could not be
 * restored.
 */
ACCEL_API int accel_job_finish(struct accel_job *job, struct accel_error **error);

/* NULL before the job has started. It belongs to the job. */
ACCEL_API const struct accel_account *accel_job_get_account(const struct accel_job *job);

/* Finishes the job, if you have not. */
ACCEL_API void accel_job_free(struct accel_job *job);

/*
 * For a scheduler's hooks, which are separate processes. Beginning applies the tuning, stores the
 * counters and leaves a sampler running; it returns 1, or 0 if that job had begun already, or -1.
 * An id is up to 64 letters, digits and ".:_+-".
 */
ACCEL_API int accel_scheduled_job_begin(struct accel_context *context, const char *id,
					const struct accel_selection *selection,
					const struct accel_tuning *tuning,
					struct accel_error **error);

/*
 * Restores the clocks and gives the account, the same one if it is called again within a day. For a
 * job that never began it fails with ACCEL_ERROR_NO_MATCH. If only the clocks fail, it gives the
 * account and also stores an error. The devices are freed even if it fails.
 */
ACCEL_API struct accel_account *accel_scheduled_job_end(struct accel_context *context,
							const char *id, struct accel_error **error);

#endif
