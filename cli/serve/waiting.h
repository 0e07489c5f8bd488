/* SPDX-License-Identifier: MIT */
/* Clocks, and threads that nobody waits for without a deadline. */
#pragma once

#include <pthread.h>
#include <time.h>

#include "cli.h"

double seconds_on(clockid_t clock);

/* Its deadlines are in seconds on CLOCK_MONOTONIC. A wait is false if the deadline has passed. */
void condition_init(pthread_cond_t *condition);
bool condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);

/* The thread takes no signals. Ends the program if there is no room for one. */
pthread_t thread_start(void *(*work)(void *), void *data);

/* False if it has not ended within half a second, as when a driver or a disk holds it. */
bool thread_join_briefly(pthread_t thread);
