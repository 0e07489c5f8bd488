/* SPDX-License-Identifier: MIT */
#include "crash.h"

#include "host/record.h"
#include "platform/standalone.h"

static struct host *_Atomic crash_host;

static void on_crash(void *guard, enum crash_kind kind)
{
	static const enum fault_kind faults[] = {
		[CRASH_SEGV] = FAULT_SIGSEGV,	  [CRASH_BUS] = FAULT_SIGBUS,
		[CRASH_ILL] = FAULT_SIGILL,	  [CRASH_FPE] = FAULT_SIGFPE,
		[CRASH_ABORT] = FAULT_SIGABRT,	  [CRASH_TRAP] = FAULT_SIGTRAP,
		[CRASH_EXIT] = FAULT_CALLED_EXIT,
	};
	_Atomic enum fault_kind *cause = guard;

	host_record_fault(crash_host, 0, (struct fault){ .kind = faults[kind] });
	*cause = faults[kind];
}

void crash_install(struct host *host)
{
	crash_host = host;
	crash_contain(on_crash);
}

void crash_guard(_Atomic enum fault_kind *cause)
{
	crash_guard_thread((void *)cause);
}
