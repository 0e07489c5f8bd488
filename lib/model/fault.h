/* SPDX-License-Identifier: MIT */
/* Why a task gave no answer. libexec/helper/capture/stall.c has the names that captures store. */
#pragma once

#include "util/text.h"

enum fault_kind {
	FAULT_NONE,
	FAULT_TIMEOUT,

	/* The task's thread stopped, and its process went on. */
	FAULT_SIGSEGV,
	FAULT_SIGBUS,
	FAULT_SIGILL,
	FAULT_SIGFPE,
	FAULT_SIGABRT,
	FAULT_SIGTRAP,
	FAULT_CALLED_EXIT,
	FAULT_THREAD_STOPPED, /* in a way that only a later release knows */

	/* The whole process ended. */
	FAULT_PROCESS_EXITED,
	FAULT_PROCESS_KILLED,
	FAULT_PROCESS_ENDED, /* someone else reaped it, so nothing more is known */

	FAULT_KIND_COUNT,
};

struct fault {
	enum fault_kind kind;
	int number; /* the status of a process that exited, or the signal that killed it */
};

bool fault_ends_process(struct fault fault);

/* For messages, as in "crashed with SIGSEGV" and "exited with status 1". Empty for a timeout. */
struct strbuf fault_describe(struct fault fault);
