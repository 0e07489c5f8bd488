/* SPDX-License-Identifier: MIT */
#include <signal.h>
#include <unistd.h>

#include "platform/standalone.h"

static const struct {
	int number;
	enum crash_kind kind;
} signals[] = {
	{ .number = SIGSEGV, .kind = CRASH_SEGV },  { .number = SIGBUS, .kind = CRASH_BUS },
	{ .number = SIGILL, .kind = CRASH_ILL },    { .number = SIGFPE, .kind = CRASH_FPE },
	{ .number = SIGABRT, .kind = CRASH_ABORT }, { .number = SIGTRAP, .kind = CRASH_TRAP },
};

static void (*_Atomic crash_handler)(void *guard, enum crash_kind kind);
static _Thread_local void *thread_guard;

static void stop_if_guarded(enum crash_kind kind)
{
	if (!thread_guard)
		return;
	crash_handler(thread_guard, kind);
	for (;;)
		pause();
}

static void on_signal(int number)
{
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (signals[i].number == number)
			stop_if_guarded(signals[i].kind);
	signal(number, SIG_DFL);
	raise(number);
}

/* Each exit() uses up one registration, so the next needs another. */
static void on_exit_call(void)
{
	if (thread_guard)
		atexit(on_exit_call);
	stop_if_guarded(CRASH_EXIT);
}

void crash_contain(void (*handler)(void *guard, enum crash_kind kind))
{
	struct sigaction action = { .sa_handler = on_signal };

	crash_handler = handler;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i].number, &action, NULL);
	atexit(on_exit_call);
}

void crash_guard_thread(void *guard)
{
	thread_guard = guard;
}
