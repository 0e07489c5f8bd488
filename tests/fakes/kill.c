/* SPDX-License-Identifier: MIT */
/*
 * Preloaded, this kills a process at its step number $KILL_AT_STEP. There is a step before and
 * after each call that others can see the effect of. Only the first process counts, and not its
 * workers or other children.
 */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

static atomic_long steps_left;
static pid_t target;

__attribute__((constructor)) static void on_load(void)
{
	const char *step = getenv("KILL_AT_STEP");

	steps_left = step ? strtol(step, NULL, 10) : 0;
	target = getpid();
	unsetenv("KILL_AT_STEP");
}

static void step(void)
{
	if (getpid() == target && atomic_fetch_sub(&steps_left, 1) == 1)
		kill(target, SIGKILL);
}

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
#define WRAP(type, name, parameters, arguments)                                                    \
	__attribute__((visibility("default"))) type name parameters                                \
	{                                                                                          \
		type(*real) parameters;                                                            \
                                                                                                   \
		*(void **)&real = dlsym(RTLD_NEXT, #name);                                         \
		step();                                                                            \
                                                                                                   \
		type result = real arguments;                                                      \
		int why = errno;                                                                   \
                                                                                                   \
		step();                                                                            \
		errno = why;                                                                       \
		return result;                                                                     \
	}

WRAP(ssize_t, write, (int fd, const void *bytes, size_t size), (fd, bytes, size))
WRAP(ssize_t, send, (int fd, const void *bytes, size_t size, int flags), (fd, bytes, size, flags))
WRAP(int, fsync, (int fd), (fd))
WRAP(int, flock, (int fd, int operation), (fd, operation))
WRAP(int, renameat, (int at, const char *from, int in, const char *to), (at, from, in, to))
WRAP(int, linkat, (int at, const char *from, int in, const char *to, int flags),
     (at, from, in, to, flags))
WRAP(int, unlinkat, (int at, const char *name, int flags), (at, name, flags))
/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
