/* SPDX-License-Identifier: MIT */
/*
 * The command shares our process group, so a signal to the group reaches it without our help. But
 * to us, that looks like a signal for us alone. The relay is a second process in the group, which
 * nobody signals alone. It passes on those of our signals that it has not had itself.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* If it cannot start, as at a limit on processes, relay_forward() signals the command itself. */
void relay_start(pid_t command);

/* Safe in a signal handler. */
void relay_forward(pid_t command, int number);

/* Call it before the command is reaped, after which its number may be another's. */
void relay_stop(void);

/* Call it late, so that the relay ends while we do other work. */
void relay_reap(void);
