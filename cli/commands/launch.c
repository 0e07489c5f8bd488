/* SPDX-License-Identifier: MIT */
#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/message.h"
#include "common/text.h"
#include "relay.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static volatile sig_atomic_t command_pid;
static struct accel_job *volatile running_job;

static const struct passwd *find_account(const char *user)
{
	bool is_number = *user && !user[strspn(user, "0123456789")] && strlen(user) < 10;

	if (is_number)
		return getpwuid((uid_t)strtoul(user, NULL, 10));
	return getpwnam(user);
}

bool identity_find(struct identity *identity, const char *user)
{
	const char *wanted = user;

	*identity = (struct identity){ 0 };
	if (!wanted && !geteuid())
		wanted = getenv("SUDO_UID");
	if (!wanted)
		return true;

	const struct passwd *account = find_account(wanted);

	if (account && account->pw_uid == geteuid())
		return true;
	if (!account)
		print_error("there is no user '%s' to run the command as%s", wanted,
			    user ? "" : ", though SUDO_UID names it; choose one with --user");
	else if (geteuid())
		print_error("only root can run the command as '%s'", wanted);
	else
		*identity = (struct identity){ .changes = true,
					       .user = account->pw_uid,
					       .group = account->pw_gid,
					       .name = text_copy(account->pw_name),
					       .home = text_copy(account->pw_dir) };
	return identity->changes;
}

void identity_free(struct identity *identity)
{
	free(identity->name);
	free(identity->home);
}

static bool identity_switch(const struct identity *identity)
{
	return !initgroups(identity->name, identity->group) && !setgid(identity->group) &&
	       !setuid(identity->user) && !setenv("HOME", identity->home, 1) &&
	       !setenv("USER", identity->name, 1) && !setenv("LOGNAME", identity->name, 1);
}

void launch_prepare(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0)
			return;
}

/* Its signals are as we were given them, since it is forked before we change any. */
_Noreturn static void exec_command(int gate, char **command, const struct accel_job *job,
				   const struct identity *identity)
{
	const char *name;
	char go;

	if (read(gate, &go, 1) != 1)
		_exit(EXIT_RUN_FAILED);
	for (size_t i = 0; (name = accel_job_get_variable(job, i)); i++) {
		const char *value = accel_job_get_value(job, i);
		int failed = value ? setenv(name, value, 1) : unsetenv(name);

		if (failed)
			_exit(EXIT_RUN_FAILED);
	}
	if (identity->changes && !identity_switch(identity)) {
		print_error("cannot become '%s': %s", identity->name, strerror(errno));
		_exit(EXIT_RUN_FAILED);
	}
	execvp(command[0], command);

	int cause = errno;

	print_error("cannot run '%s': %s", command[0], strerror(cause));
	_exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

bool launch_fork(struct launch *launch, char **command, const struct accel_job *job,
		 const struct identity *identity)
{
	int ends[2];

	fflush(NULL);
	launch->pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
	if (launch->pid < 0) {
		print_error("cannot start a process: %s", strerror(errno));
		return false;
	}
	close(ends[!launch->pid]);
	launch->gate = ends[launch->pid != 0];
	if (!launch->pid)
		exec_command(launch->gate, command, job, identity);

	/* Were it ignored, the kernel would throw the command's status away. */
	signal(SIGCHLD, SIG_DFL);
	return true;
}

void launch_cancel(struct launch *launch)
{
	close(launch->gate);
	waitpid(launch->pid, NULL, 0);
}

/* Until it is reaped its number is not reused, so signals are passed on to nobody else. */
static bool command_has_ended(void)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)command_pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/* The command may end while an update waits for a slow driver. */
static void note_end(int number)
{
	int saved = errno;

	(void)number;
	if (command_pid && command_has_ended())
		accel_job_mark_end(running_job);
	errno = saved;
}

/*
 * The terminal's signals reach the command directly, except the SIGHUP for a session leader. So
 * does a kill() of our process group, which only the relay can tell from one for us alone.
 */
static void forward_signal(int number, siginfo_t *info, void *unused)
{
	int saved = errno;
	bool is_only_for_us;

	(void)unused;
	if (info->si_code <= 0)
		is_only_for_us = info->si_pid != command_pid && info->si_pid != getpid();
	else
		is_only_for_us = number == SIGALRM || (number == SIGHUP && getsid(0) == getpid());
	if (command_pid && is_only_for_us)
		relay_forward(command_pid, number);
	errno = saved;
}

static void catch_signal(int number)
{
	struct sigaction action = { .sa_sigaction = forward_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	/* Otherwise a later signal could interrupt the handler, and be passed on first. */
	sigfillset(&action.sa_mask);
	sigaction(number, &action, NULL);
}

static void catch_signals(void)
{
	static const int passed[] = { SIGHUP,  SIGINT,	SIGQUIT,   SIGTERM, SIGUSR1,  SIGUSR2,
				      SIGALRM, SIGPIPE, SIGTSTP,   SIGCONT, SIGWINCH, SIGURG,
				      SIGXCPU, SIGPWR,	SIGVTALRM, SIGPROF, SIGIO };

	for (size_t i = 0; i < ARRAY_SIZE(passed); i++)
		catch_signal(passed[i]);
	for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
		catch_signal(number);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = note_end, .sa_flags = SA_RESTART },
		  NULL);
}

/* A pipe's other end must see it close when the command closes it. */
static void release_streams(bool keeps_output)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (null < 0)
		return;
	dup2(null, STDIN_FILENO);
	if (!keeps_output)
		dup2(null, STDOUT_FILENO);
	close(null);
}

/* So that the shell sees the job stop. Not for SIGSTOP, since we might not get the SIGCONT. */
static void stop_with_command(int number)
{
	if (number != SIGTSTP)
		return;
	signal(SIGTSTP, SIG_DFL);
	raise(SIGTSTP);
	catch_signal(SIGTSTP);
}

/* It returns early if a signal comes, and at once if the command has ended or stopped. */
static void wait_for_command(double seconds)
{
	time_t whole = (time_t)seconds;
	struct timespec timeout = { .tv_sec = whole,
				    .tv_nsec = (long)((seconds - (double)whole) * 1e9) };
	siginfo_t info = { 0 };
	sigset_t children, before;

	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, &before);
	if (!waitid(P_PID, (id_t)command_pid, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) &&
	    !info.si_pid)
		ppoll(NULL, 0, &timeout, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
}

int launch_run(struct launch *launch, struct accel_job *job, bool keeps_output)
{
	sigset_t children;
	int status = 0;

	relay_start(launch->pid);
	running_job = job;
	command_pid = launch->pid;
	catch_signals();
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_UNBLOCK, &children, NULL);
	release_streams(keeps_output);
	send(launch->gate, "", 1, MSG_NOSIGNAL);
	close(launch->gate);
	while (!command_has_ended()) {
		siginfo_t info = { 0 };

		if (!waitid(P_PID, (id_t)launch->pid, &info, WSTOPPED | WNOHANG) && info.si_pid)
			stop_with_command(info.si_status);
		wait_for_command(accel_job_update(job));
	}
	command_pid = 0;
	relay_stop();
	waitpid(launch->pid, &status, 0);
	return status;
}

void launch_raise(int number)
{
	sigset_t only;

	/* The core that matters is the command's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ .rlim_cur = 0, .rlim_max = 0 });
	sigemptyset(&only);
	sigaddset(&only, number);
	signal(number, SIG_DFL);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	raise(number);
}
