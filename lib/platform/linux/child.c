/* SPDX-License-Identifier: MIT */
#include "host/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/system.h"
#include "platform/linux/syscalls.h"
#include "util/text.h"

#define MAX_FDS_AT_ONCE 250

static int plan_descriptors(posix_spawn_file_actions_t *actions, int socket, const int *extras)
{
	int error = posix_spawn_file_actions_adddup2(actions, socket, CHILD_SOCKET_FD);

	for (int i = 0; !error && i < CHILD_EXTRA_FDS; i++)
		if (extras[i] >= 0)
			error = posix_spawn_file_actions_adddup2(actions, extras[i],
								 CHILD_FIRST_EXTRA_FD + i);
	if (!error)
		error = posix_spawn_file_actions_addopen(actions, 0, "/dev/null", O_RDWR, 0);
	for (int fd = STDOUT_FILENO; !error && fd <= STDERR_FILENO; fd++)
		error = posix_spawn_file_actions_adddup2(actions, 0, fd);
	return error;
}

/* A group of its own keeps the terminal's signals, which are for the caller, from the child. */
static void plan_signals(posix_spawnattr_t *attributes, short grouping)
{
	sigset_t none, all;

	sigemptyset(&none);
	sigfillset(&all);
	posix_spawnattr_setsigdefault(attributes, &all);
	posix_spawnattr_setsigmask(attributes, &none);
	posix_spawnattr_setpgroup(attributes, 0);
	posix_spawnattr_setflags(
		attributes, (short)(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | grouping));
}

static int spawn(pid_t *pid, const char *const *arguments, int socket, const int *extras,
		 short grouping)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	plan_signals(&attributes, grouping);

	int error = plan_descriptors(&actions, socket, extras);

	if (!error)
		error = posix_spawn(pid, arguments[0], &actions, &attributes,
				    (char *const *)arguments, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return -error;
}

/* Above the child's fixed numbers, so that putting one in place cannot overwrite another. */
static int copy_high(int fd)
{
	return fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, CHILD_FIRST_EXTRA_FD + CHILD_EXTRA_FDS);
}

static void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

static int start(struct child *child, const char *const *arguments, const int *extras,
		 short grouping)
{
	int pair[2], copies[CHILD_EXTRA_FDS];
	pid_t pid = 0;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair))
		return -errno;

	int ours = copy_high(pair[0]), theirs = copy_high(pair[1]);
	bool copied = ours >= 0 && theirs >= 0;

	close(pair[0]);
	close(pair[1]);
	for (size_t i = 0; i < CHILD_EXTRA_FDS; i++) {
		copies[i] = copy_high(extras[i]);
		copied &= copies[i] >= 0 || extras[i] < 0;
	}

	int result = copied ? spawn(&pid, arguments, theirs, copies, grouping) : -EMFILE;

	close_if_open(theirs);
	for (size_t i = 0; i < CHILD_EXTRA_FDS; i++)
		close_if_open(copies[i]);
	if (result)
		close_if_open(ours);
	else
		*child = (struct child){ pid, ours, -1 };
	return result;
}

int child_start(struct child *child, const char *const *arguments,
		const int extras[CHILD_EXTRA_FDS])
{
	return start(child, arguments, extras, POSIX_SPAWN_SETPGROUP);
}

int child_start_detached(struct child *child, const char *const *arguments)
{
	return start(child, arguments, NO_EXTRA_FDS, POSIX_SPAWN_SETSID);
}

int child_send_fds(struct child *child, const int *fds, size_t count)
{
	union {
		struct cmsghdr head;
		char bytes[CMSG_SPACE(MAX_FDS_AT_ONCE * sizeof(int))];
	} control = { 0 };

	for (size_t part; count; fds += part, count -= part) {
		part = (size_t)min_u64(count, MAX_FDS_AT_ONCE);

		struct msghdr message = { .msg_iov = &(struct iovec){ "", 1 },
					  .msg_iovlen = 1,
					  .msg_control = &control,
					  .msg_controllen =
						  (socklen_t)CMSG_SPACE(part * sizeof(int)) };

		control.head =
			(struct cmsghdr){ .cmsg_len = (socklen_t)CMSG_LEN(part * sizeof(int)),
					  .cmsg_level = SOL_SOCKET,
					  .cmsg_type = SCM_RIGHTS };
		memcpy(CMSG_DATA(&control.head), fds, part * sizeof(int));
		if (sendmsg(child->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
			return -errno;
	}
	return 0;
}

void child_close_from(int first_fd)
{
	if (!syscall(SYS_close_range, first_fd, ~0U, 0))
		return;

	struct host *self;
	struct name_list open_fds;

	if (host_open(NULL, &self))
		return;
	host_list(self, "/proc/self/fd", "", &open_fds);
	for (size_t i = 0; i < open_fds.count; i++)
		if (text_numbered(open_fds.names[i], "") >= first_fd)
			close(text_numbered(open_fds.names[i], ""));
	name_list_free(&open_fds);
	host_close(self);
}

static ssize_t moved_or_hung_up(ssize_t moved)
{
	if (moved < 0 && (errno == EAGAIN || errno == EINTR))
		return 0;
	return moved > 0 ? moved : -1;
}

ssize_t child_send(struct child *child, const void *bytes, size_t size)
{
	return moved_or_hung_up(send(child->socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL));
}

ssize_t child_receive(struct child *child, void *bytes, size_t size)
{
	return moved_or_hung_up(recv(child->socket, bytes, size, MSG_DONTWAIT));
}

static void poll_until(struct pollfd *fds, size_t count, uint64_t deadline)
{
	uint64_t now = clock_now(), left = deadline > now ? deadline - now : 0;
	struct timespec timeout = { (time_t)(left / SECOND), (long)(left % SECOND) };

	ppoll(fds, count, &timeout, NULL);
}

void children_wait(const struct child_watch *watches, size_t count, uint64_t deadline)
{
	struct pollfd fds[MAX_CHILDREN];

	for (size_t i = 0; i < count; i++)
		fds[i] = (struct pollfd){ watches[i].child->socket,
					  watches[i].sending ? POLLIN | POLLOUT : POLLIN, 0 };
	poll_until(fds, count, deadline);
}

void child_close(struct child *child)
{
	if (child->socket < 0)
		return;

	/*
	 * A process that the caller forked may hold a copy, which close() alone would leave open.
	 */
	shutdown(child->socket, SHUT_RDWR);
	close(child->socket);
	child->socket = -1;
}

static bool reap_now(struct child *child)
{
	int status;
	pid_t reaped = child->pid ? waitpid(child->pid, &status, WNOHANG) : -1;

	/* A failure means that the caller ignores SIGCHLD, or has reaped it. */
	if (reaped > 0)
		child->status = status;
	if (reaped)
		child->pid = 0;
	return !child->pid;
}

void child_kill(struct child *child)
{
	child_close(child);

	/* Only while it is unreaped is the number still our child's. */
	if (!reap_now(child))
		kill(child->pid, SIGKILL);
}

bool child_reap(struct child *child, uint64_t deadline)
{
	if (reap_now(child) || clock_now() >= deadline)
		return !child->pid;

	/* Where there is no pidfd, poll() passes over the -1, and we look every millisecond. */
	struct pollfd ended = { (int)syscall(SYS_pidfd_open, child->pid, 0), POLLIN, 0 };

	for (uint64_t now; !reap_now(child) && (now = clock_now()) < deadline;)
		poll_until(&ended, 1,
			   ended.fd < 0 ? min_u64(deadline, now + MILLISECOND) : deadline);
	close_if_open(ended.fd);
	return !child->pid;
}

static void *reap_eventually(void *pid)
{
	while (waitpid((pid_t)(intptr_t)pid, NULL, 0) < 0 && errno == EINTR)
		continue;
	return NULL;
}

void child_reap_async(struct child *child)
{
	sigset_t all, before;
	pthread_t thread;

	if (reap_now(child))
		return;

	/* The caller's signals must not be delivered to a thread of ours. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (!pthread_create(&thread, NULL, reap_eventually, (void *)(intptr_t)child->pid))
		pthread_detach(thread);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	child->pid = 0;
}

void child_disown(struct child *child)
{
	close_if_open(child->socket);
	*child = NO_CHILD;
}

struct fault child_fault(const struct child *child)
{
	if (child->status < 0)
		return (struct fault){ .kind = FAULT_PROCESS_ENDED };
	if (WIFSIGNALED(child->status))
		return (struct fault){ .kind = FAULT_PROCESS_KILLED,
				       .number = WTERMSIG(child->status) };
	return (struct fault){ .kind = FAULT_PROCESS_EXITED, .number = WEXITSTATUS(child->status) };
}
