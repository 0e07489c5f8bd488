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

static struct host *_Atomic crash_host;
static _Thread_local _Atomic enum fault_kind *crash_cause;

static void stop_if_guarded(enum fault_kind cause)
{
	if (!crash_cause)
		return;
	host_record_fault(crash_host, 0, (struct fault){ .kind = cause });
	*crash_cause = cause;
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
	if (crash_cause)
		atexit(on_exit_call);
	stop_if_guarded(FAULT_CALLED_EXIT);
}

void crash_install(struct host *host)
{
	struct sigaction action = { .sa_handler = on_signal };

	crash_host = host;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i].number, &action, NULL);
	atexit(on_exit_call);
}

void crash_guard(_Atomic enum fault_kind *cause)
{
	crash_cause = cause;
}
