/* SPDX-License-Identifier: MIT */
#include "platform/standalone.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "platform/linux/child_fds.h"
#include "platform/linux/errors.h"
#include "platform/linux/syscalls.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* How often a process is looked for where there is no pidfd. */
#define PARENT_POLL_MILLISECONDS 1000
#define PROCESS_POLL_PERIOD (50 * MILLISECOND)

bool parent_claim_channel(void)
{
	return !fcntl(CHANNEL_FD, F_SETFD, FD_CLOEXEC);
}

file_handle parent_channel(void)
{
	return CHANNEL_FD;
}

file_handle parent_take_extra(int index, bool was_passed)
{
	int fd = FIRST_EXTRA_FD + index;

	if (was_passed)
		return fcntl(fd, F_SETFD, FD_CLOEXEC) ? NO_HANDLE : fd;

	/* Anything with that number is one of the caller's own files. */
	close(fd);
	return NO_HANDLE;
}

void parent_close_inherited(int kept_extras)
{
	int first = FIRST_EXTRA_FD + kept_extras;
	struct name_list open_fds;

	if (!syscall(SYS_close_range, first, ~0U, 0))
		return;
	dir_list_names(NO_HANDLE, "/proc/self/fd", "", &open_fds);
	for (size_t i = 0; i < open_fds.count; i++) {
		int fd = text_numbered(open_fds.names[i], "");

		if (fd >= first)
			close(fd);
	}
	name_list_free(&open_fds);
}

bool parent_send(const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t sent =
			send(CHANNEL_FD, (const char *)bytes + done, size - done, MSG_NOSIGNAL);

		if (sent >= 0)
			done += (size_t)sent;
		else if (errno != EINTR)
			return false;
	}
	return true;
}

static void wait_for(int fd, short event)
{
	while (poll(&(struct pollfd){ .fd = fd, .events = event }, 1, -1) < 0 && errno == EINTR)
		continue;
}

void parent_wait_for_close(void)
{
	wait_for(CHANNEL_FD, POLLRDHUP);
}

void parent_receive_files(struct buffer *bytes, struct buffer *files)
{
	for (;;) {
		union {
			struct cmsghdr head;
			char bytes[CMSG_SPACE(MAX_FDS_AT_ONCE * sizeof(int))];
		} control;
		char byte;
		struct msghdr message = {
			.msg_iov = &(struct iovec){ .iov_base = &byte, .iov_len = 1 },
			.msg_iovlen = 1,
			.msg_control = &control,
			.msg_controllen = sizeof(control),
		};

		if (recvmsg(CHANNEL_FD, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) <= 0)
			return;
		buffer_append(bytes, &byte, 1);
		if (message.msg_controllen)
			buffer_append(files, CMSG_DATA(&control.head),
				      control.head.cmsg_len - CMSG_LEN(0));
	}
}

struct strbuf file_get_name(file_handle file)
{
	char path[PATH_MAX] = "";
	struct file_info info;

	if (!file_get_info(file, &info) && info.is_regular)
		file_read_link(NO_HANDLE, strfmt("/proc/self/fd/%d", file).text, path,
			       sizeof(path) - 1);

	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : "";

	/* The kernel adds " (deleted)". */
	return strfmt("%.*s", (int)strcspn(name, " "), name);
}

struct process_watch process_watch_open(int pid)
{
	return (struct process_watch){ .pid = pid, .handle = (int)syscall(SYS_pidfd_open, pid, 0) };
}

/* Where there is no pidfd, a zombie counts as alive until its new parent reaps it. */
void process_watch_wait(const struct process_watch *watch)
{
	if (watch->handle >= 0) {
		wait_for(watch->handle, POLLIN);
		return;
	}
	while (watch->pid > 0 && (!kill(watch->pid, 0) || errno == EPERM))
		clock_sleep(PROCESS_POLL_PERIOD);
}

ptrdiff_t parent_receive(const struct process_watch *parent, void *bytes, size_t size)
{
	struct pollfd watched[] = { { .fd = CHANNEL_FD, .events = POLLIN },
				    { .fd = parent->handle, .events = POLLIN } };
	int timeout = parent->handle < 0 ? PARENT_POLL_MILLISECONDS : -1;

	if (getppid() != parent->pid)
		return -1;
	if (poll(watched, ARRAY_SIZE(watched), timeout) <= 0)
		return 0;
	if (watched[1].revents)
		return -1;

	ssize_t received = recv(CHANNEL_FD, bytes, size, 0);

	if (received < 0 && errno == EINTR)
		return 0;
	return received > 0 ? received : -1;
}

bool parent_has_news(const struct process_watch *parent)
{
	return getppid() != parent->pid ||
	       poll(&(struct pollfd){ .fd = CHANNEL_FD, .events = POLLIN }, 1, 0) > 0;
}

bool environment_set(const char *name, const char *value)
{
	return !setenv(name, value, 1);
}

void environment_drop_untrusted(void)
{
	if (getauxval(AT_SECURE))
		clearenv();
}

bool environment_extend_path(const char *directories)
{
	const char *present = getenv("PATH");
	struct buffer path = { 0 };

	buffer_printf(&path, "%s:%s", present ? present : DEFAULT_PATH, directories);

	bool is_set = !path.failed && environment_set("PATH", path.data);

	buffer_release(&path);
	return is_set;
}

static void accept_signal(int number)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, number);
	signal(number, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &only, NULL);
}

void process_accept_termination(void)
{
	accept_signal(SIGTERM);
}

void process_exit_within(unsigned seconds)
{
	accept_signal(SIGALRM);
	alarm(seconds);
}

uint64_t process_thread_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NPROC, &limit) || limit.rlim_cur == RLIM_INFINITY)
		return UINT64_MAX;
	return limit.rlim_cur;
}

/* With glibc, an arena for each thread would reserve 64 MiB of address space apiece. */
void process_use_one_heap(void)
{
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
