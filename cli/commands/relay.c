/* SPDX-License-Identifier: MIT */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Not like ours, or "pkill accelctl" would look like a signal to the group. */
#define RELAY_NAME "signal-relay"

/* A scheduler signals each process in turn. So the relay's signal may come after ours, or before.
 */
#define AFTER_MS 100
#define BEFORE_MS 1000

#define MAX_HELD 256

struct relay {
	pid_t command, parent;
	int channel, signals;

	/* The parent's signals that may yet prove to be everyone's, oldest first. */
	struct {
		int number;
		int64_t due_at;
	} held[MAX_HELD];
	size_t held_count;

	/* The relay's own signals, for which the parent's have not come. */
	struct {
		size_t count;
		int64_t last_at;
	} own[NSIG];
};

static volatile sig_atomic_t relay_pid, relay_channel;

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The oldest go first. Returns how many were dropped. */
static size_t drop_held(struct relay *relay, int number, size_t most)
{
	size_t kept = 0, dropped = 0;

	for (size_t i = 0; i < relay->held_count; i++) {
		if (relay->held[i].number == number && dropped < most)
			dropped++;
		else
			relay->held[kept++] = relay->held[i];
	}
	relay->held_count = kept;
	return dropped;
}

static void send_oldest(struct relay *relay)
{
	kill(relay->command, relay->held[0].number);
	memmove(relay->held, relay->held + 1, --relay->held_count * sizeof(relay->held[0]));
}

/* False once the parent has ended. */
static bool read_parents_signals(struct relay *relay)
{
	unsigned char number;
	ssize_t size;

	while ((size = recv(relay->channel, &number, 1, MSG_DONTWAIT)) == 1) {
		/* As in the kernel, which may have dropped our own for the same reason. */
		if (number == SIGCONT || number == SIGTSTP)
			drop_held(relay, number == SIGCONT ? SIGTSTP : SIGCONT, MAX_HELD);
		if (relay->held_count == MAX_HELD)
			send_oldest(relay);
		relay->held[relay->held_count].number = number;
		relay->held[relay->held_count++].due_at = now_ms() + AFTER_MS;
	}
	return size && errno == EAGAIN;
}

/* The parent passes on neither the terminal's signals nor the command's, so those do not count. */
static void read_own_signals(struct relay *relay)
{
	struct signalfd_siginfo info;

	for (int number = 1; number < NSIG; number++)
		if (now_ms() - relay->own[number].last_at > BEFORE_MS)
			relay->own[number].count = 0;
	while (read(relay->signals, &info, sizeof(info)) == sizeof(info)) {
		pid_t sender = (pid_t)info.ssi_pid;

		if (info.ssi_code > 0 || sender == relay->command || sender == relay->parent ||
		    getpgid(relay->command) != getpgrp())
			continue;
		relay->own[info.ssi_signo].count++;
		relay->own[info.ssi_signo].last_at = now_ms();
	}
}

/* The kernel merges pending signals, except real-time ones, so one of ours can stand for several.
 */
static void drop_shared(struct relay *relay)
{
	for (int number = 1; number < NSIG; number++) {
		size_t *count = &relay->own[number].count;
		size_t most = *count && number < SIGRTMIN ? MAX_HELD : *count;
		size_t dropped = drop_held(relay, number, most);

		*count -= dropped < *count ? dropped : *count;
	}
}

static void serve(struct relay *relay)
{
	struct pollfd watched[] = { { .fd = relay->channel, .events = POLLIN },
				    { .fd = relay->signals, .events = POLLIN } };

	for (bool connected = true; connected;) {
		int64_t wait = relay->held_count ? relay->held[0].due_at - now_ms() : -1;

		poll(watched, 2, relay->held_count && wait < 0 ? 0 : (int)wait);
		connected = read_parents_signals(relay);
		read_own_signals(relay);
		drop_shared(relay);
		while (relay->held_count && (!connected || relay->held[0].due_at <= now_ms()))
			send_oldest(relay);
	}
}

/* The command line too, which "pkill -f" matches. It starts with the program's name. */
static void rename_self(void)
{
	int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
	size_t length = 0;
	char part[4096];

	prctl(PR_SET_NAME, RELAY_NAME);
	if (fd < 0)
		return;
	for (ssize_t size; (size = read(fd, part, sizeof(part))) > 0;)
		length += (size_t)size;
	close(fd);

	/* Through the dynamic loader or an emulator, the line is not that of our own arguments. */
	if (!length || program_invocation_name + length != environ[0])
		return;
	memset(program_invocation_name, 0, length);
	strncpy(program_invocation_name, RELAY_NAME, length - 1);
}

/* It must hold no lease, and none of the caller's pipes. */
static void keep_only(int channel)
{
	dup2(channel, STDIN_FILENO);
#ifdef SYS_close_range
	if (!syscall(SYS_close_range, STDOUT_FILENO, ~0U, 0))
		return;
#endif
	for (int fd = STDOUT_FILENO; fd < FD_SETSIZE; fd++)
		close(fd);
}

_Noreturn static void become_relay(pid_t command, int channel, const sigset_t *all)
{
	struct relay relay = { .command = command, .parent = getppid(), .channel = STDIN_FILENO };

	keep_only(channel);
	rename_self();
	relay.signals = signalfd(-1, all, SFD_NONBLOCK);
	serve(&relay);
	_exit(0);
}

void relay_start(pid_t command)
{
	sigset_t all, before;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);

	pid_t pid = fork();

	if (!pid)
		become_relay(command, ends[1], &all);
	close(ends[1]);
	if (pid > 0) {
		relay_channel = ends[0];
		relay_pid = pid;
	} else {
		close(ends[0]);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}

void relay_forward(pid_t command, int number)
{
	unsigned char byte = (unsigned char)number;

	/* It may have been stopped with the group, and we alone continued. */
	if (relay_pid && number == SIGCONT)
		kill(relay_pid, SIGCONT);
	if (!relay_pid || send(relay_channel, &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL) != 1)
		kill(command, number);
}

void relay_stop(void)
{
	if (relay_pid)
		kill(relay_pid, SIGKILL);
}

void relay_reap(void)
{
	if (!relay_pid)
		return;
	waitpid(relay_pid, NULL, 0);
	close(relay_channel);
	relay_pid = 0;
}
