/* SPDX-License-Identifier: MIT */
#include "target.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process_table.h"

#define START_TIME_FIELD 22
#define ENDED "it has ended"

const struct signal_choice *signal_choice_at(size_t index)
{
	static const struct signal_choice choices[] = {
		{ .number = SIGTERM, .name = "TERM", .effect = "asks it to end" },
		{ .number = SIGINT, .name = "INT", .effect = "is like Ctrl-C" },
		{ .number = SIGKILL,
		  .name = "KILL",
		  .effect = "ends it at once, with nothing saved" },
		{ .number = SIGHUP, .name = "HUP", .effect = "is like closing its terminal" },
		{ .number = SIGUSR1,
		  .name = "USR1",
		  .effect = "ends it, unless it handles the signal" },
		{ .number = SIGSTOP, .name = "STOP", .effect = "pauses it; it keeps its memory" },
		{ .number = SIGCONT, .name = "CONT", .effect = "resumes it after STOP" },
	};

	return index < ARRAY_SIZE(choices) ? &choices[index] : NULL;
}

/* The latest that it can have started, in seconds since the machine did; -1 if it has ended. */
static double started_by(int directory)
{
	char text[1024] = "";
	int file = openat(directory, "stat", O_RDONLY | O_CLOEXEC);

	if (file < 0)
		return -1;

	/* The second field is its name, which may hold anything. */
	const char *at = read(file, text, sizeof(text) - 1) > 0 ? strrchr(text, ')') : NULL;

	close(file);
	for (int field = 2; at && field < START_TIME_FIELD; field++)
		at = strchr(at + 1, ' ');
	return at ? (double)(strtoull(at, NULL, 10) + 1) / (double)sysconf(_SC_CLK_TCK) : -1;
}

/* An open /proc/PID stays with its process. If that is older than the list, it is the list's. */
const char *target_hold(struct target *target, const struct accel_process *process, double listed)
{
	int pid = accel_process_get_pid(process);
	const char *user = accel_process_get_user(process), *command = process_command(process);

	if (!accel_process_is_local(process))
		return "that PID is in another namespace, or has ended";

	int directory = open(label_of("/proc/%d", pid).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (directory < 0)
		return errno == ENOENT ? ENDED : strerror(errno);

	double started = started_by(directory);

	if (started < 0 || started > listed) {
		close(directory);
		return started < 0 ? ENDED : "the process with that PID is newer than this list";
	}
	*target = (struct target){ .pid = pid,
				   .directory = directory,
				   .user = label_of("%s", user ? user : "?"),
				   .command = label_of("%s", command ? command : "?") };
	return NULL;
}

static bool proc_has_our_pids(void)
{
	char self[32] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

const char *target_signal(const struct target *target)
{
	int number = signal_choice_at(target->choice)->number;

#ifdef SYS_pidfd_send_signal
	if (!syscall(SYS_pidfd_send_signal, target->directory, number, NULL, 0))
		return NULL;
	if (errno != ENOSYS)
		return errno == ESRCH ? ENDED : strerror(errno);
#endif

	/* Before Linux 5.1, the best there is: to look again at the last moment. */
	if (!proc_has_our_pids())
		return "/proc belongs to another PID namespace";
	if (started_by(target->directory) < 0)
		return ENDED;
	return kill(target->pid, number) ? strerror(errno) : NULL;
}

void target_release(struct target *target)
{
	if (target->pid)
		close(target->directory);
	target->pid = 0;
}
