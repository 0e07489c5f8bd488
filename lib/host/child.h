/* SPDX-License-Identifier: MIT */
/* A child process at the far end of a socket. Nothing here blocks without a deadline. */
#pragma once

#include <sys/types.h>

#include "host/host.h"
#include "model/fault.h"

/* Where the child finds its end of the socket, and the descriptors that it may be handed. */
#define CHILD_SOCKET_FD 3
#define CHILD_FIRST_EXTRA_FD 4
#define CHILD_EXTRA_FDS 2
#define NO_EXTRA_FDS ((const int[CHILD_EXTRA_FDS]){ -1, -1 })

/* How long a person waits before being told what for. */
#define NOTICE_AFTER (2 * SECOND)

#define MAX_CHILDREN 8

struct child {
	pid_t pid;  /* 0 if there is none, living or unreaped */
	int socket; /* -1 once we have hung up */
	int status; /* as from waitpid(), or -1 if someone else reaped it */
};

#define NO_CHILD ((struct child){ 0, -1, -1 })

/* Its standard streams are /dev/null; an extra may be -1. Returns 0 or a negative errno. */
int child_start(struct child *child, const char *const *arguments,
		const int extras[CHILD_EXTRA_FDS]);

/* In a session of its own. */
int child_start_detached(struct child *child, const char *const *arguments);
int child_send_fds(struct child *child, const int *fds, size_t count);

/*
 * For the child: its caller's pipes must close when that ends, even if the kernel never lets it go.
 */
void child_close_from(int first_fd);

/* How many bytes were moved, which may be 0, or -1 if the child has hung up. */
ssize_t child_send(struct child *child, const void *bytes, size_t size);
ssize_t child_receive(struct child *child, void *bytes, size_t size);

struct child_watch {
	const struct child *child;
	bool sending;
};

/* Sleeps until one of them can make progress, or until the deadline. */
void children_wait(const struct child_watch *watches, size_t count, uint64_t deadline);

/* Closing the socket tells the child to finish. */
void child_close(struct child *child);
void child_kill(struct child *child);

/* Reaps the child if it ends by the deadline. True if there is none any more. */
bool child_reap(struct child *child, uint64_t deadline);

/* Leaves a child that the kernel still holds to a thread, which reaps it whenever it ends. */
void child_reap_async(struct child *child);

/* In a forked process: lets go of what belongs to the parent. */
void child_disown(struct child *child);

/* How a reaped child ended. */
struct fault child_fault(const struct child *child);
