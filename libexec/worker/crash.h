/* SPDX-License-Identifier: MIT */
/*
 * When a vendor's code crashes or calls exit() inside a task, only that task's thread stops, for
 * good. The other devices still get their readings, and the library replaces the worker soon after.
 */
#pragma once

#include "host/host.h"
#include "model/fault.h"

/* Call again after loading a library, which may have put handlers of its own first. */
void crash_install(struct host *host);

/* Until it is called with NULL, the cause of a crash of this thread is stored there. */
void crash_guard(_Atomic enum fault_kind *cause);
