/* SPDX-License-Identifier: MIT */
/*
 * The operating system that we run on, whichever machine we describe. Each system has a directory
 * here, and no other code differs by system. A function that can fail returns a negative error
 * number (util/error_numbers.h) unless it says otherwise. Paths are UTF-8. Times are nanoseconds,
 * and a deadline is a value of clock_now(), or NO_DEADLINE.
 *
 * standalone.h has more, which only our own programs may use.
 */
#pragma once

#include "platform/child.h"
#include "platform/file.h"
#include "platform/ioctl.h"
#include "platform/loader.h"
#include "platform/local_file.h"
#include "platform/process.h"
#include "platform/system.h"
#include "platform/thread.h"
#include "platform/trusted_file.h"
#include "util/error_numbers.h"
