/* SPDX-License-Identifier: MIT */
#include "crash.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/record.h"

static const struct {
	int number;
	enum fault_kind kind;
} signals[] = {
	{ SIGSEGV, FAULT_SIGSEGV }, { SIGBUS, FAULT_SIGBUS },	{ SIGILL, FAULT_SIGILL },
	{ SIGFPE, FAULT_SIGFPE },   { SIGABRT, FAULT_SIGABRT }, { SIGTRAP, FAULT_SIGTRAP },
};

static struct host *_Atomic witness;
static _Thread_local _Atomic enum fault_kind *guarded_ending;

static void stop_if_guarded(enum fault_kind ending)
{
	if (!guarded_ending)
		return;
	host_record_fault(witness, 0, (struct fault){ .kind = ending });
	*guarded_ending = ending;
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
	if (guarded_ending)
		atexit(on_exit_call);
	stop_if_guarded(FAULT_CALLED_EXIT);
}

void crash_install(struct host *host)
{
	struct sigaction action = { .sa_handler = on_signal };

	witness = host;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i].number, &action, NULL);
	atexit(on_exit_call);
}

void crash_guard(_Atomic enum fault_kind *ending)
{
	guarded_ending = ending;
}
