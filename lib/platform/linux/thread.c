/* SPDX-License-Identifier: MIT */
#include "platform/thread.h"

#include <pthread.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "platform/linux/errors.h"
#include "platform/linux/syscalls.h"
#include "platform/linux/timespec.h"

#define FITS(native, ours)                                                                         \
	_Static_assert(sizeof(native) <= sizeof(ours) && _Alignof(native) <= _Alignof(ours),       \
		       #native " does not fit")

FITS(pthread_mutex_t, struct mutex);
FITS(pthread_cond_t, struct condition);

static pthread_mutex_t *native_mutex(struct mutex *mutex)
{
	return (void *)mutex->opaque;
}

static pthread_cond_t *native_condition(struct condition *condition)
{
	return (void *)condition->opaque;
}

void mutex_init(struct mutex *mutex)
{
	pthread_mutex_init(native_mutex(mutex), NULL);
}

void mutex_destroy(struct mutex *mutex)
{
	pthread_mutex_destroy(native_mutex(mutex));
}

void mutex_lock(struct mutex *mutex)
{
	pthread_mutex_lock(native_mutex(mutex));
}

bool mutex_try_lock(struct mutex *mutex)
{
	return !pthread_mutex_trylock(native_mutex(mutex));
}

void mutex_unlock(struct mutex *mutex)
{
	pthread_mutex_unlock(native_mutex(mutex));
}

void condition_init(struct condition *condition)
{
	pthread_condattr_t attributes;

	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(native_condition(condition), &attributes);
	pthread_condattr_destroy(&attributes);
}

void condition_destroy(struct condition *condition)
{
	pthread_cond_destroy(native_condition(condition));
}

void condition_signal(struct condition *condition)
{
	pthread_cond_signal(native_condition(condition));
}

void condition_broadcast(struct condition *condition)
{
	pthread_cond_broadcast(native_condition(condition));
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
	/* NOLINTNEXTLINE: the loop is the caller's */
	pthread_cond_wait(native_condition(condition), native_mutex(mutex));
}

bool condition_wait_until(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
	struct timespec until = timespec_of(deadline);

	/* NOLINTNEXTLINE: the loop is the caller's */
	return pthread_cond_timedwait(native_condition(condition), native_mutex(mutex), &until) !=
	       ETIMEDOUT;
}

int timer_open(struct timer *timer)
{
	timer->opaque = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	return timer->opaque < 0 ? last_error() : 0;
}

void timer_set(struct timer *timer, uint64_t delay)
{
	struct itimerspec setting = { .it_value = timespec_of(delay) };

	timerfd_settime((int)timer->opaque, 0, &setting, NULL);
}

int timer_wait(struct timer *timer)
{
	uint64_t expirations;

	while (read((int)timer->opaque, &expirations, sizeof(expirations)) < 0)
		if (errno != EINTR)
			return last_error();
	return 0;
}

int thread_start(void *(*run)(void *), void *argument, size_t stack_bytes)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	if (stack_bytes)
		pthread_attr_setstacksize(&attributes, stack_bytes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

	int error = pthread_create(&thread, &attributes, run, argument);

	pthread_attr_destroy(&attributes);
	return -error_from_errno(error);
}

int thread_id(void)
{
	return (int)syscall(SYS_gettid);
}
