/* SPDX-License-Identifier: MIT */
/* Starts a command as if it were run directly, and waits for it to end. */
#pragma once

#include <sys/types.h>

#include "common/cli.h"

/* As for env. */
#define EXIT_RUN_FAILED 125

/* Whom the command runs as. */
struct identity {
	bool changes;
	uid_t user;
	gid_t group;
	char *name, *home;
};

/*
 * The named user, or else the one who called sudo, or else no change. Prints an error if it fails.
 */
bool identity_find(struct identity *identity, const char *user);
void identity_free(struct identity *identity);

struct launch {
	pid_t pid;
	int gate; /* a socket on which the child waits for its start */
};

/* Call before opening anything. Keeps our own descriptors off standard streams that are closed. */
void launch_prepare(void);

/* Forks a child that waits. Prints an error and returns false if it cannot. */
bool launch_fork(struct launch *launch, char **command, const struct accel_job *job,
		 const struct identity *identity);
void launch_cancel(struct launch *launch);

/*
 * Lets it run, passes signals on and keeps the job's account. Returns its status, as from
 * waitpid().
 */
int launch_run(struct launch *launch, struct accel_job *job, bool keeps_output);

/* Dies of the signal that the command died of. */
void launch_raise(int number);
