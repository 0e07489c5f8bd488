/* SPDX-License-Identifier: MIT */
/*
 * accelctl-keeper is the process that outlives its caller: a run's guardian, or a scheduled job's
 * sampler. It has a session of its own, so no signal to the job's terminal or group reaches it.
 */
#pragma once

#include "context/context.h"

/* Its arguments, after its name. */
enum keeper_argument {
	KEEPER_RELEASE = 1,
	KEEPER_DUTY,	/* "guard" or "sample" */
	KEEPER_SUBJECT, /* a journal's owner, which may be empty, or a job's id */
	KEEPER_PID,
	KEEPER_MACHINE, /* these two may be empty */
	KEEPER_WORKER,
	KEEPER_SOURCES,
	KEEPER_TIMEOUTS, /* a reading's and a start's, in nanoseconds, with a comma between */
	KEEPER_ARGUMENTS
};

/* Waits for the one byte with which it says that it is ready. */
int keeper_start(struct child *keeper, const struct accel_context *context, const char *duty,
		 const char *subject, int pid, struct accel_error **error);

/* For the keeper: a context like its caller's, or NULL. */
struct accel_context *keeper_open(char **arguments);

/* Restores a run's clocks, and removes its mark as their owner. */
int keeper_restore(struct accel_context *context, const char *owner, struct accel_error **error);

/* Samples until the job ends. It writes one byte to the descriptor once it is known to be alive. */
int keeper_sample(char **arguments, int ready_fd);
