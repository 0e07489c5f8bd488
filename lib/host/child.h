/* SPDX-License-Identifier: MIT */
/* What the library adds to the platform's child processes. */
#pragma once

#include "model/fault.h"
#include "platform/platform.h"

/* How long we wait for a child before we log what we are waiting for. */
#define NOTICE_AFTER (2 * SECOND)

/* How a reaped child ended. */
static inline struct fault child_fault(const struct child *child)
{
	if (child->end == CHILD_KILLED)
		return (struct fault){ .kind = FAULT_PROCESS_KILLED, .number = child->code };
	if (child->end == CHILD_EXITED)
		return (struct fault){ .kind = FAULT_PROCESS_EXITED, .number = child->code };
	return (struct fault){ .kind = FAULT_PROCESS_ENDED };
}
