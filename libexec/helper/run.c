/* SPDX-License-Identifier: MIT */
/* Running a vendor's tool: with no shell, a deadline, and a cap on what it prints. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "helper.h"
#include "host/child.h"
#include "host/host.h"
#include "host/system.h"

#define MAX_WORDS 256
#define READ_SIZE 65536
#define MAX_ERRORS_BYTES 65536

/* Where vendors put their tools, which a service's PATH rarely has. */
#define VENDOR_PATH "/opt/rocm/bin:/opt/aws/neuron/bin:/usr/lib/wsl/lib"
#define SYSTEM_PATH "/usr/local/bin:/usr/bin:/bin"

struct run {
	pid_t pid;
	struct pollfd watched[3]; /* its two streams, and the library */
	struct buffer output[2];
	enum tool_exit exit_kind;
	int number;
};

/* Spaces separate the words and quotes join them; nothing is expanded. False if it is malformed. */
static bool split(char *command, char **words, size_t *count)
{
	char *from = command, *to = command;

	while (*(from += strspn(from, " \t\n")) && *count < MAX_WORDS / 2) {
		char quote = 0;

		words[(*count)++] = to;
		for (; *from && (quote || !strchr(" \t\n", *from)); from++) {
			if (quote ? *from == quote : *from == '"' || *from == '\'')
				quote = (char)(quote ? 0 : *from);
			else
				*to++ = *from;
		}
		if (quote)
			return false;
		from += *from != '\0';
		*to++ = '\0';
	}
	return *count && !*from;
}

/* Whoever starts a set-id program chooses its environment. */
static void prepare_environment(void)
{
	struct buffer path = { 0 };

	if (getauxval(AT_SECURE))
		clearenv();
	buffer_printf(&path, "%s:" VENDOR_PATH, getenv("PATH") ? getenv("PATH") : SYSTEM_PATH);
	setenv("PATH", must_have(path.data), 1);
	buffer_release(&path);
}

/* In a group of its own, so that whatever it starts can be killed with it. Returns an errno. */
static int start(struct run *run, char **words)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int out[2], errors[2];

	if (pipe2(out, O_CLOEXEC) || pipe2(errors, O_CLOEXEC))
		return errno;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

	int error = posix_spawnp(&run->pid, words[0], &actions, &attributes, words, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	close(out[1]);
	close(errors[1]);
	run->watched[0] = (struct pollfd){ out[0], POLLIN, 0 };
	run->watched[1] = (struct pollfd){ errors[0], POLLIN, 0 };
	run->watched[2] = (struct pollfd){ CHILD_SOCKET_FD, POLLIN, 0 };
	return error;
}

/* Returns whether anything was read. */
static bool read_streams(struct run *run, int milliseconds)
{
	bool has_read = false;

	poll(run->watched, ARRAY_SIZE(run->watched), milliseconds);
	for (size_t i = 0; i < ARRAY_SIZE(run->output); i++) {
		if (!run->watched[i].revents)
			continue;

		ssize_t length =
			read(run->watched[i].fd,
			     must_have(buffer_reserve(&run->output[i], READ_SIZE)), READ_SIZE);

		has_read |= length > 0;
		if (length > 0)
			run->output[i].size += (size_t)length;
		else
			run->watched[i].fd = -1;
	}
	if (run->output[1].size > MAX_ERRORS_BYTES)
		buffer_drop_front(&run->output[1], run->output[1].size - MAX_ERRORS_BYTES);
	return has_read;
}

/* It has ended once it has exited and its pipes are empty. A daemon may keep them open. */
static void wait_for_tool(struct run *run, uint64_t deadline)
{
	siginfo_t ended = { 0 };

	run->exit_kind = TOOL_TIMED_OUT;
	while (clock_now() < deadline && !run->watched[2].revents) {
		bool closed = run->watched[0].fd < 0 && run->watched[1].fd < 0;
		bool has_read = read_streams(run, ended.si_pid ? 0 : closed ? 1 : 20);

		if (run->output[0].size > MAX_TOOL_OUTPUT_BYTES) {
			run->exit_kind = TOOL_OUTPUT_TOO_LARGE;
			break;
		}
		if (ended.si_pid && !has_read) {
			run->exit_kind = ended.si_code == CLD_EXITED ? TOOL_EXITED : TOOL_KILLED;
			run->number = ended.si_status;
			break;
		}

		/* Unreaped, its number stays ours to signal. */
		waitid(P_PID, (id_t)run->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
	}
	kill(-run->pid, SIGKILL);
	child_reap(&(struct child){ run->pid, -1, -1 }, clock_now() + 50 * MILLISECOND);
	if (run->exit_kind > TOOL_KILLED)
		run->output[0].size = 0;
}

void handle_run(uint64_t milliseconds, const char *command, char **arguments, struct buffer *answer)
{
	char *copy = must_have(strdup(command)), *words[MAX_WORDS] = { 0 };
	struct run run = { .exit_kind = TOOL_NOT_STARTED, .number = EINVAL };
	size_t count = 0;

	prepare_environment();
	if (split(copy, words, &count)) {
		bool replaced = count > 1 || strchr(words[0], '/');

		while (*arguments && count + 1 < MAX_WORDS)
			words[count++] = *arguments++;
		run.number = start(&run, words);
		if (!run.number)
			wait_for_tool(&run, clock_now() + milliseconds * MILLISECOND);
		else if (replaced)
			buffer_printf(&run.output[1], "%s", words[0]);
		else if (run.number == ENOENT || run.number == EACCES)
			run.exit_kind = TOOL_NOT_INSTALLED;
	} else {
		buffer_printf(&run.output[1],
			      "its command is empty, too long, or has an unclosed quote");
	}
	values_put_number(answer, run.exit_kind);
	values_put_number(answer, run.number);
	for (size_t i = 0; i < ARRAY_SIZE(run.output); i++) {
		values_put_bytes(answer, VALUE_BYTES, run.output[i].data, run.output[i].size);
		buffer_release(&run.output[i]);
	}
	free(copy);
}
