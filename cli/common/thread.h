/* SPDX-License-Identifier: MIT */
/* For 'top' and 'serve': clocks, and threads that nobody waits for without a deadline. */
#pragma once

#include <pthread.h>
#include <time.h>

#include "cli.h"

double seconds_on(clockid_t clock);

/* Its deadlines are in seconds on CLOCK_MONOTONIC. A wait is false if the deadline has passed. */
void condition_init(pthread_cond_t *condition);
bool condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);

/* The thread takes no signals but those of its own faults. False, with errno set, if it fails. */
bool thread_try_start(pthread_t *thread, void *(*work)(void *), void *data);

/* The same, but a failure ends the program. */
pthread_t thread_start(void *(*work)(void *), void *data);

/* False if it has not ended within half a second, as when a driver or a disk holds it. */
bool thread_join_briefly(pthread_t thread);
