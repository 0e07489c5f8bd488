/* SPDX-License-Identifier: MIT */
/* accelctl-worker runs one source for the library that started it, and exits when that disconnects.
 */
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#include "crash.h"
#include "host/child.h"
#include "host/record.h"
#include "model/wire.h"
#include "pool.h"
#include "util/text.h"

#define EXIT_USAGE 2

/* A descriptor that the library has handed over, or else one of the caller's, to be closed. */
static int take_extra(int index, bool handed_over)
{
	int fd = CHILD_FIRST_EXTRA_FD + index;

	if (handed_over)
		return fcntl(fd, F_SETFD, FD_CLOEXEC) ? -1 : fd;
	close(fd);
	return -1;
}

int main(int argc, char **argv)
{
	const struct source *source =
		argc == WORKER_ARGUMENTS
			? source_for((enum source_id)text_numbered(argv[WORKER_SOURCE_ID], ""))
			: NULL;
	struct host *host;

	if (fcntl(CHILD_SOCKET_FD, F_SETFD, FD_CLOEXEC) || !source) {
		fprintf(stderr,
			"accelctl-worker is started by libaccelctl, and is of no use alone.\n");
		return EXIT_USAGE;
	}

	int root_fd = take_extra(0, text_equal(argv[WORKER_ROOT], "rooted"));
	int recording_fd = take_extra(1, text_equal(argv[WORKER_RECORDING], "recording"));

	child_close_from(CHILD_FIRST_EXTRA_FD + CHILD_EXTRA_FDS);
	if (host_adopt(root_fd, &host))
		return EXIT_FAILURE;
	host_join_recording(host, recording_fd);
	host_enter_worker(host, setenv);
#ifdef M_ARENA_MAX
	/* An arena for each thread would reserve 64 MiB of address space apiece. */
	mallopt(M_ARENA_MAX, 1);
#endif
	if (source->is_library)
		crash_install(host);
	pool_serve(source, host, CHILD_SOCKET_FD, text_numbered(argv[WORKER_CALLER], ""));
}
