/* SPDX-License-Identifier: MIT */
/* accelctl-jobmon outlives the library's caller; job/jobmon.h says what for. */
#include "job/jobmon.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "host/local_file.h"
#include "host/syscalls.h"
#include "host/system.h"
#include "job/scheduled.h"
#include "util/text.h"

#define EXIT_USAGE 2

/* Where there is no pidfd, a zombie counts as alive until its new parent reaps it. */
static void await_end(int pid, int pid_fd)
{
	while (pid_fd >= 0 && poll(&(struct pollfd){ .fd = pid_fd, .events = POLLIN }, 1, -1) < 0 &&
	       errno == EINTR)
		continue;
	while (pid_fd < 0 && (!kill(pid, 0) || errno == EPERM))
		clock_sleep(50 * MILLISECOND);
}

/*
 * The locks lie unread in the socket, which holds them until we exit. A caller that finishes its
 * job kills us, so if the socket closes, the caller has died.
 */
static int guard(char **arguments)
{
	int pid = text_numbered(arguments[JOBMON_PID], ""),
	    pid_fd = (int)syscall(SYS_pidfd_open, pid, 0);

	write_fully(CHILD_SOCKET_FD, "", 1);
	while (poll(&(struct pollfd){ .fd = CHILD_SOCKET_FD, .events = POLLRDHUP }, 1, -1) < 0 &&
	       errno == EINTR)
		continue;
	if (pid > 0)
		await_end(pid, pid_fd);
	if (!*arguments[JOBMON_SUBJECT])
		return 0;

	struct accel_context *context = jobmon_open(arguments);
	int result = context ? jobmon_restore(context, arguments[JOBMON_SUBJECT], NULL) : -1;

	accel_close(context);
	return result;
}

int main(int argc, char **argv)
{
	static const int ignored_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	if (argc != JOBMON_ARGUMENTS || !text_equal(argv[JOBMON_RELEASE], PROTOCOL_VERSION) ||
	    fcntl(CHILD_SOCKET_FD, F_SETFD, FD_CLOEXEC)) {
		fprintf(stderr,
			"accelctl-jobmon is started by libaccelctl of the same release. Do not run it yourself.\n");
		return EXIT_USAGE;
	}
	child_close_from(CHILD_SOCKET_FD + 1);
	signal(SIGPIPE, SIG_IGN);
	if (!text_equal(argv[JOBMON_MODE], "guard"))
		return scheduled_job_sample(argv, CHILD_SOCKET_FD) ? EXIT_FAILURE : EXIT_SUCCESS;

	/*
	 * A scheduler that cancels a job signals all its processes, and that is when we are needed.
	 */
	for (size_t i = 0; i < ARRAY_SIZE(ignored_signals); i++)
		signal(ignored_signals[i], SIG_IGN);
	return guard(argv) ? EXIT_FAILURE : EXIT_SUCCESS;
}
