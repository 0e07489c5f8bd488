/* SPDX-License-Identifier: MIT */
#include "platform/child.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/linux/child_fds.h"
#include "platform/linux/errors.h"
#include "platform/linux/syscalls.h"
#include "platform/linux/timespec.h"
#include "platform/system.h"
#include "platform/thread.h"

#define WATCHES_ON_STACK 32

int child_send_files(struct child *child, const file_handle *files, size_t count)
{
	union {
		struct cmsghdr head;
		char bytes[CMSG_SPACE(MAX_FDS_AT_ONCE * sizeof(int))];
	} control = { 0 };

	for (size_t part; count; files += part, count -= part) {
		part = (size_t)min_u64(count, MAX_FDS_AT_ONCE);

		struct msghdr message = {
			.msg_iov = &(struct iovec){ .iov_base = "", .iov_len = 1 },
			.msg_iovlen = 1,
			.msg_control = &control,
			.msg_controllen = (socklen_t)CMSG_SPACE(part * sizeof(int)),
		};

		control.head =
			(struct cmsghdr){ .cmsg_len = (socklen_t)CMSG_LEN(part * sizeof(int)),
					  .cmsg_level = SOL_SOCKET,
					  .cmsg_type = SCM_RIGHTS };
		memcpy(CMSG_DATA(&control.head), files, part * sizeof(int));
		if (sendmsg(child->channel, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
			return last_error();
	}
	return 0;
}

static ptrdiff_t moved_or_closed(ssize_t moved)
{
	if (moved < 0 && (errno == EAGAIN || errno == EINTR))
		return 0;
	return moved > 0 ? moved : -1;
}

ptrdiff_t child_send(struct child *child, const void *bytes, size_t size)
{
	return moved_or_closed(send(child->channel, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL));
}

ptrdiff_t child_receive(struct child *child, void *bytes, size_t size)
{
	return moved_or_closed(recv(child->channel, bytes, size, MSG_DONTWAIT));
}

static void poll_until(struct pollfd *fds, size_t count, uint64_t deadline)
{
	uint64_t now = clock_now();
	struct timespec timeout = timespec_of(deadline > now ? deadline - now : 0);

	ppoll(fds, count, &timeout, NULL);
}

void children_wait(const struct child_watch *watches, size_t count, uint64_t deadline)
{
	struct pollfd on_stack[WATCHES_ON_STACK];
	struct pollfd *on_heap = count > WATCHES_ON_STACK ? calloc(count, sizeof(*on_heap)) : NULL;
	struct pollfd *fds = on_heap ? on_heap : on_stack;

	/* With no memory to watch them all, return soon, so that the caller tries the others. */
	if (!on_heap && count > WATCHES_ON_STACK) {
		count = WATCHES_ON_STACK;
		deadline = min_u64(deadline, clock_now() + MILLISECOND);
	}
	for (size_t i = 0; i < count; i++)
		fds[i] =
			(struct pollfd){ .fd = watches[i].child->channel,
					 .events = watches[i].sending ? POLLIN | POLLOUT : POLLIN };
	poll_until(fds, count, deadline);
	free(on_heap);
}

struct child_output child_wait_for_output(const struct child *tool, file_handle other,
					  uint64_t deadline)
{
	struct pollfd fds[] = { { .fd = tool->streams[CHILD_STDOUT], .events = POLLIN },
				{ .fd = tool->streams[CHILD_STDERR], .events = POLLIN },
				{ .fd = other, .events = POLLIN } };

	poll_until(fds, ARRAY_SIZE(fds), deadline);
	return (struct child_output){
		.stream_ready = { [CHILD_STDOUT] = fds[0].revents,
				  [CHILD_STDERR] = fds[1].revents },
		.other_ready = fds[2].revents,
	};
}

static void close_handle(file_handle *handle)
{
	file_close(*handle);
	*handle = NO_HANDLE;
}

size_t child_read_output(struct child *tool, enum child_stream stream, void *bytes, size_t size)
{
	ptrdiff_t length = file_read(tool->streams[stream], bytes, size);

	if (length > 0)
		return (size_t)length;
	close_handle(&tool->streams[stream]);
	return 0;
}

static void close_handles(struct child *child)
{
	close_handle(&child->channel);
	for (size_t i = 0; i < CHILD_STREAM_COUNT; i++)
		close_handle(&child->streams[i]);
}

void child_close(struct child *child)
{
	/* A process that the caller forked may hold a copy, which close() would leave open. */
	if (child->channel >= 0)
		shutdown(child->channel, SHUT_RDWR);
	close_handles(child);
}

void child_stop_sending(struct child *child)
{
	shutdown(child->channel, SHUT_WR);
}

static bool check_end(struct child *child, int flags)
{
	siginfo_t ended = { 0 };

	if (!child->pid)
		return true;

	/* A failure means that the caller ignores SIGCHLD, or has reaped it. */
	if (waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | flags)) {
		child->pid = 0;
		return true;
	}
	if (!ended.si_pid)
		return false;
	child->end = ended.si_code == CLD_EXITED ? CHILD_EXITED : CHILD_KILLED;
	child->code = ended.si_status;
	return true;
}

bool child_has_ended(struct child *child)
{
	return check_end(child, WNOWAIT);
}

static bool reap_now(struct child *child)
{
	if (check_end(child, 0))
		child->pid = 0;
	return !child->pid;
}

/* Only while it is unreaped is the number still our child's. */
void child_kill(struct child *child)
{
	if (child->kind == CHILD_TOOL && child->pid)
		kill(-child->pid, SIGKILL);
	else if (!reap_now(child))
		kill(child->pid, SIGKILL);

	/* Only now, or the child could begin to act on it. */
	child_close(child);
}

bool child_reap(struct child *child, uint64_t deadline)
{
	if (reap_now(child) || clock_now() >= deadline)
		return !child->pid;

	/* Where there is no pidfd, poll() ignores the -1, and we check every millisecond. */
	struct pollfd ended = { .fd = (int)syscall(SYS_pidfd_open, child->pid, 0),
				.events = POLLIN };

	for (uint64_t now; !reap_now(child) && (now = clock_now()) < deadline;)
		poll_until(&ended, 1,
			   ended.fd < 0 ? min_u64(deadline, now + MILLISECOND) : deadline);
	file_close(ended.fd);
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

	if (reap_now(child))
		return;

	/* The caller's signals must not be delivered to a thread of ours. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	thread_start(reap_eventually, (void *)(intptr_t)child->pid, 0);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	child->pid = 0;
}

void child_disown(struct child *child)
{
	close_handles(child);
	*child = NO_CHILD;
}
