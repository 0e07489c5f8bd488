/* SPDX-License-Identifier: MIT */
/* Starting a child. child.c has the rest of its life. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include "platform/linux/child_fds.h"
#include "platform/linux/errors.h"

/* Above the child's fixed numbers, so that putting one in place cannot overwrite another. */
static int copy_high(int fd)
{
	return fcntl(fd, F_DUPFD_CLOEXEC, CHILD_FD_COUNT);
}

/* Makes the channel, or a pipe to us. The caller closes both ends even if this fails. */
static int connect_ends(bool is_channel, int *ours, int *theirs)
{
	int ends[2];

	if (is_channel ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
		       : pipe2(ends, O_CLOEXEC))
		return last_error();
	*ours = copy_high(ends[0]);
	*theirs = copy_high(ends[1]);
	close(ends[0]);
	close(ends[1]);
	return *ours < 0 || *theirs < 0 ? -ERR_MFILE : 0;
}

/* fds[N] becomes the child's descriptor N. */
static int open_descriptors(struct child *child, const file_handle *extras, int *fds)
{
	int result;

	if (child->kind == CHILD_TOOL) {
		result = connect_ends(false, &child->streams[CHILD_STDOUT], &fds[STDOUT_FILENO]);
		if (!result)
			result = connect_ends(false, &child->streams[CHILD_STDERR],
					      &fds[STDERR_FILENO]);
	} else {
		result = connect_ends(true, &child->channel, &fds[CHANNEL_FD]);
	}
	for (int i = 0; !result && extras && i < CHILD_EXTRA_HANDLES; i++) {
		if (extras[i] < 0)
			continue;
		fds[FIRST_EXTRA_FD + i] = copy_high(extras[i]);
		if (fds[FIRST_EXTRA_FD + i] < 0)
			result = -ERR_MFILE;
	}
	return result;
}

/* A standard stream that is not given is /dev/null. */
static int add_descriptors(posix_spawn_file_actions_t *actions, const int *fds)
{
	int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);

	for (int fd = STDOUT_FILENO; !error && fd < CHILD_FD_COUNT; fd++) {
		if (fds[fd] >= 0)
			error = posix_spawn_file_actions_adddup2(actions, fds[fd], fd);
		else if (fd <= STDERR_FILENO)
			error = posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, fd);
	}
	return error;
}

/*
 * A group of its own keeps the terminal's signals, which are for the caller, from the child. But a
 * scheduler signals every process of a job, just when the clocks must be restored. So our programs
 * block signals from their first instruction, and end when their work or their channel does.
 */
static void set_signals(posix_spawnattr_t *attributes, enum child_kind kind)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS };
	int grouping = kind == CHILD_DETACHED ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP;
	sigset_t all, blocked;

	sigfillset(&all);
	blocked = all;
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigdelset(&blocked, faults[i]);
	if (kind == CHILD_TOOL)
		sigemptyset(&blocked);
	posix_spawnattr_setsigdefault(attributes, &all);
	posix_spawnattr_setsigmask(attributes, &blocked);
	posix_spawnattr_setpgroup(attributes, 0);
	posix_spawnattr_setflags(
		attributes, (short)(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | grouping));
}

static int spawn(pid_t *pid, const struct child_options *options, const int *fds)
{
	char *const *arguments = (char *const *)options->arguments;
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	set_signals(&attributes, options->kind);

	int error = add_descriptors(&actions, fds);

	if (!error && options->kind == CHILD_TOOL)
		error = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environ);
	else if (!error)
		error = posix_spawn(pid, arguments[0], &actions, &attributes, arguments, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return -error_from_errno(error);
}

int child_spawn(struct child *child, const struct child_options *options)
{
	struct child started = NO_CHILD;
	int fds[CHILD_FD_COUNT];

	started.kind = options->kind;
	for (size_t i = 0; i < CHILD_FD_COUNT; i++)
		fds[i] = NO_HANDLE;

	int result = open_descriptors(&started, options->extras, fds);

	if (!result)
		result = spawn(&started.pid, options, fds);
	for (size_t i = 0; i < CHILD_FD_COUNT; i++)
		file_close(fds[i]);
	if (result)
		child_disown(&started);
	else
		*child = started;
	return result;
}
