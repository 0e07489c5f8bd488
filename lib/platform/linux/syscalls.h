/* SPDX-License-Identifier: MIT */
/* System calls that older C libraries have no numbers for. They are the same on every CPU. */
#pragma once

#include <sys/syscall.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#ifndef SYS_openat2
#define SYS_openat2 437
#endif
