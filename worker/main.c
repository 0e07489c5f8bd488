/* SPDX-License-Identifier: MIT */
/* accelctl-worker runs one source for the library that started it, and ends when that hangs up. */
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#include "crash.h"
#include "host/child.h"
#include "host/syscalls.h"
#include "model/text.h"
#include "pool.h"

#define EXIT_USAGE 2

/* The caller's pipes must close when it ends, even if the kernel never lets us go. */
static void close_inherited(int first)
{
	if (!syscall(SYS_close_range, first, ~0U, 0))
		return;

	struct host *self;
	struct name_list open_fds;

	if (host_open(NULL, &self))
		return;
	host_list(self, "/proc/self/fd", "", &open_fds);
	for (size_t i = 0; i < open_fds.count; i++)
		if (text_numbered(open_fds.names[i], "") >= first)
			close(text_numbered(open_fds.names[i], ""));
	name_list_free(&open_fds);
	host_close(self);
}

int main(int argc, char **argv)
{
	const struct source *source =
		argc == 5 ? source_for((enum origin)text_numbered(argv[2], "")) : NULL;
	struct host *host;

	if (fcntl(CHILD_SOCKET_FD, F_SETFD, FD_CLOEXEC) || !source) {
		fprintf(stderr,
			"accelctl-worker is started by libaccelctl, and is of no use alone.\n");
		return EXIT_USAGE;
	}

	int root_fd = text_equal(argv[3], "rooted") ? CHILD_EXTRA_FD : -1;

	close_inherited(root_fd < 0 ? CHILD_EXTRA_FD : CHILD_EXTRA_FD + 1);
	fcntl(root_fd, F_SETFD, FD_CLOEXEC);
	if (host_adopt(root_fd, &host))
		return EXIT_FAILURE;
	host_enter_worker(host, setenv);
#ifdef M_ARENA_MAX
	/* An arena for each thread would reserve 64 MiB of address space apiece. */
	mallopt(M_ARENA_MAX, 1);
#endif
	if (source->is_library)
		crash_install();
	pool_serve(source, host, CHILD_SOCKET_FD, text_numbered(argv[4], ""));
}
