/* SPDX-License-Identifier: MIT */
/* What accelctl-jobmon does for a scheduler's job. */
#pragma once

/*
 * Samples until the job ends. It writes one byte to the descriptor once it is known to be alive.
 * Returns 0, or 1 if the job's record was removed, or -1.
 */
int scheduled_job_sample(char **arguments, int ready_fd);
