/* SPDX-License-Identifier: MIT */
/* Starting a command so that it cannot tell that we are there, and standing by it until it ends. */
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

/* The named user, or else the one who called sudo, or else no change. Complains if it fails. */
bool identity_find(struct identity *identity, const char *user);
void identity_free(struct identity *identity);

struct launch {
	pid_t pid;
	int gate; /* the child waits on it */
};

/* Call before opening anything. Keeps our own descriptors off standard streams that are closed. */
void launch_prepare(void);

/* Forks a child that waits. Complains and returns false if it cannot. */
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
