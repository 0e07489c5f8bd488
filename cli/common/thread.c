/* SPDX-License-Identifier: MIT */
#include "thread.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

#define JOIN_SECONDS 0.5

double seconds_on(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct timespec timespec_of(double seconds)
{
	time_t whole = (time_t)seconds;

	return (struct timespec){ .tv_sec = whole,
				  .tv_nsec = (long)((seconds - (double)whole) * 1e9) };
}

void condition_init(pthread_cond_t *condition)
{
	pthread_condattr_t attributes;

	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(condition, &attributes);
	pthread_condattr_destroy(&attributes);
}

bool condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
	struct timespec until = timespec_of(deadline);

	return !pthread_cond_timedwait(condition, lock, &until);
}

bool thread_try_start(pthread_t *thread, void *(*work)(void *), void *data)
{
	static const int faults[] = { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP };
	sigset_t blocked, before;

	sigfillset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigdelset(&blocked, faults[i]);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);

	int error = pthread_create(thread, NULL, work, data);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = error;
	return !error;
}

pthread_t thread_start(void *(*work)(void *), void *data)
{
	pthread_t thread;

	if (thread_try_start(&thread, work, data))
		return thread;
	print_error("cannot start a thread: %s", strerror(errno));
	_Exit(EXIT_FAILED);
}

bool thread_join_briefly(pthread_t thread)
{
	struct timespec until = timespec_of(seconds_on(CLOCK_REALTIME) + JOIN_SECONDS);

	return !pthread_timedjoin_np(thread, NULL, &until);
}
