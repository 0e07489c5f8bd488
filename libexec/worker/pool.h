/* SPDX-License-Identifier: MIT */
/*
 * The threads that run a source's tasks. The main one reads a request and runs it too, since waking
 * another costs more than most tasks do. When a task is slow, a watchdog adds threads for the
 * others, so a device that hangs or crashes does not block the other devices. They end when
 * there is no work for them, since the user's limit on processes counts threads too.
 */
#pragma once

#include "sources/source.h"

/* Serves the library until it closes the channel or its process ends, and then exits. */
_Noreturn void pool_serve(const struct source *source, struct host *host, int caller_pid);
