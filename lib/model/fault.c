/* SPDX-License-Identifier: MIT */
#include "model/fault.h"

bool fault_ends_process(struct fault fault)
{
	return fault.kind == FAULT_PROCESS_EXITED || fault.kind == FAULT_PROCESS_KILLED ||
	       fault.kind == FAULT_PROCESS_ENDED;
}

struct strbuf fault_describe(struct fault fault)
{
	static const char *const descriptions[FAULT_KIND_COUNT] = {
		[FAULT_SIGSEGV] = "crashed with SIGSEGV", [FAULT_SIGBUS] = "crashed with SIGBUS",
		[FAULT_SIGILL] = "crashed with SIGILL",	  [FAULT_SIGFPE] = "crashed with SIGFPE",
		[FAULT_SIGABRT] = "crashed with SIGABRT", [FAULT_SIGTRAP] = "crashed with SIGTRAP",
		[FAULT_CALLED_EXIT] = "called exit()",	  [FAULT_THREAD_STOPPED] = "stopped",
		[FAULT_PROCESS_ENDED] = "ended",
	};
	const char *attributes = NAME_IN(descriptions, fault.kind);

	if (fault.kind == FAULT_PROCESS_EXITED)
		return strfmt("exited with status %d", fault.number);
	if (fault.kind == FAULT_PROCESS_KILLED)
		return strfmt("was killed by signal %d", fault.number);
	return strfmt("%s", attributes ? attributes : "");
}
