/* SPDX-License-Identifier: MIT */
/* Threads and what they wait for. A mutex or a condition must not be copied after its init. */
#pragma once

#include "util/base.h"

/* Not recursive. */
struct mutex {
	uint64_t opaque[6];
};

void mutex_init(struct mutex *mutex);
void mutex_destroy(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
bool mutex_try_lock(struct mutex *mutex); /* true if it is now held */
void mutex_unlock(struct mutex *mutex);

struct condition {
	uint64_t opaque[6];
};

void condition_init(struct condition *condition);
void condition_destroy(struct condition *condition);
void condition_signal(struct condition *condition);
void condition_broadcast(struct condition *condition);

/* Either may return for no reason, so call it in a loop. False if the deadline has passed. */
void condition_wait(struct condition *condition, struct mutex *mutex);
bool condition_wait_until(struct condition *condition, struct mutex *mutex, uint64_t deadline);

/*
 * A one-shot timer that one thread waits for and others set. Unlike a new deadline for a condition,
 * setting it does not wake that thread. It lasts until the process ends.
 */
struct timer {
	intptr_t opaque;
};

int timer_open(struct timer *timer);
void timer_set(struct timer *timer, uint64_t delay); /* 0 stops it */
int timer_wait(struct timer *timer);

/* The thread is never joined, and its result is ignored. A stack size of 0 is the default. */
int thread_start(void *(*run)(void *), void *argument, size_t stack_bytes);

/* Safe in a crash handler. */
int thread_id(void);
