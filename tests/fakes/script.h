/* SPDX-License-Identifier: MIT */
/*
 * A fake library follows a script, the file $FAKE_SCRIPTS/<library>, which a test may replace while
 * the library runs. Each line is "<device>.<key>=<value>", where the device is a number or "*".
 *
 * A key that is a function's name, or "*" for every function on a device, makes the call misbehave:
 * "hang" (until the script changes), "crash", "abort", "exit", "_exit", "noise", "garbage", or a
 * number to return. Calls that concern no device go by "*" alone, as do "load" and "unload".
 * "read:PATH" reads that file first, which tests/support/stuck.py can make a hang that no kill
 * ends.
 *
 * "delay" makes each call take so many milliseconds, and "delay_<function>" the calls of one. They
 * take turns as "*.lock" says: "process" (the default), "none", or "machine". With "machine" each
 * call of each process locks $FAKE_SCRIPTS/<library>.lock, so a test that holds it is a busy
 * driver.
 *
 * "*.log=1" records each call in $FAKE_SCRIPTS/<library>.log, as "<process> <device> <function>".
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define NO_DEVICE (-1)

/* What script_enter() returns when the call is to succeed with garbage in its outputs. */
#define SCRIPT_GARBAGE (-12345)

/* Each fake defines it: the name of its script. */
extern const char script_name[];

/* Without one, a fake need not spend time on making keys, which benchmarks would count. */
bool script_exists(void);

/* The text lasts until this thread's next call. */
const char *script_text(int device, const char *key, const char *fallback);
long long script_number(int device, const char *key, long long fallback);

/* Logs the call and injects its fault. Returns 0 to go on, or else the function's result. */
int script_enter(int device, const char *function);

/* For a caller that breaks the vendor's rules: logs why, and ends the process. */
void script_refuse(const char *why) __attribute__((noreturn));
