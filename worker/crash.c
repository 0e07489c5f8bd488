/* SPDX-License-Identifier: MIT */
#include "crash.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/record.h"

#define CALLED_EXIT (-1)

static const struct {
	int number;
	const char *description;
} endings[] = {
	{ SIGSEGV, "crashed with SIGSEGV" }, { SIGBUS, "crashed with SIGBUS" },
	{ SIGILL, "crashed with SIGILL" },   { SIGFPE, "crashed with SIGFPE" },
	{ SIGABRT, "crashed with SIGABRT" }, { SIGTRAP, "crashed with SIGTRAP" },
};

static struct host *_Atomic witness;
static _Thread_local _Atomic int *guarded_ending;

static void stop_if_guarded(int ending)
{
	if (!guarded_ending)
		return;
	host_record_ending(witness, 0, crash_describe(ending));
	*guarded_ending = ending;
	for (;;)
		pause();
}

static void on_signal(int number)
{
	stop_if_guarded(number);
	signal(number, SIG_DFL);
	raise(number);
}

/* Each exit() uses up one registration, so the next needs another. */
static void on_exit_call(void)
{
	if (guarded_ending)
		atexit(on_exit_call);
	stop_if_guarded(CALLED_EXIT);
}

void crash_install(struct host *host)
{
	struct sigaction action = { .sa_handler = on_signal };

	witness = host;

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaction(endings[i].number, &action, NULL);
	atexit(on_exit_call);
}

void crash_guard(_Atomic int *ending)
{
	guarded_ending = ending;
}

const char *crash_describe(int ending)
{
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (endings[i].number == ending)
			return endings[i].description;
	return "called exit()";
}
