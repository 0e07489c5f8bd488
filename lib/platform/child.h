/* SPDX-License-Identifier: MIT */
/* Child processes. Nothing here blocks without a deadline. */
#pragma once

#include "platform/file.h"

#define CHILD_EXTRA_HANDLES 2

/*
 * No child gets the terminal's signals, and its standard streams are not the caller's. Our programs
 * block all signals but those of a crash.
 */
enum child_kind {
	CHILD_ATTACHED, /* one of our programs, with a channel to us (see standalone.h) */
	CHILD_DETACHED, /* the same, in a session of its own, so that it can outlive ours */
	CHILD_TOOL,	/* a program found on PATH, with no channel; we read its output */
};

enum child_stream {
	CHILD_STDOUT,
	CHILD_STDERR,
	CHILD_STREAM_COUNT,
};

enum child_end {
	CHILD_END_UNKNOWN, /* it still runs, or someone else reaped it */
	CHILD_EXITED,
	CHILD_KILLED,
};

struct child {
	int pid; /* 0 if there is none, running or unreaped */
	enum child_end end;
	int code; /* its exit status, or the signal that killed it */

	/* Private to platform/. */
	enum child_kind kind;
	file_handle channel, streams[CHILD_STREAM_COUNT];
};

#define NO_CHILD ((struct child){ .channel = NO_HANDLE, .streams = { NO_HANDLE, NO_HANDLE } })

struct child_options {
	enum child_kind kind;
	const char *const *arguments; /* up to a NULL; the first is the program */
	const file_handle *extras;    /* NULL, or CHILD_EXTRA_HANDLES that may each be NO_HANDLE */
};

/* The child is left as it was if this fails. */
int child_spawn(struct child *child, const struct child_options *options);

/* How many bytes were moved, which may be 0, or -1 if the child has closed the channel. */
ptrdiff_t child_send(struct child *child, const void *bytes, size_t size);
ptrdiff_t child_receive(struct child *child, void *bytes, size_t size);

/* Copies of the files stay open for as long as the child's end of the channel does. */
int child_send_files(struct child *child, const file_handle *files, size_t count);

struct child_watch {
	const struct child *child;
	bool sending;
};

/* Sleeps until one of any number of channels is ready, or until the deadline. It may end early. */
void children_wait(const struct child_watch *watches, size_t count, uint64_t deadline);

struct child_output {
	bool stream_ready[CHILD_STREAM_COUNT];
	bool other_ready;
};

/* Sleeps until a tool's stream or one other handle can be read, or until the deadline. */
struct child_output child_wait_for_output(const struct child *tool, file_handle other,
					  uint64_t deadline);

/* Reads a stream that is ready. 0 at its end, after which it is never ready again. */
size_t child_read_output(struct child *tool, enum child_stream stream, void *bytes, size_t size);

/* Sets end and code if it has ended. It is not reaped, so child_kill() still finds its group. */
bool child_has_ended(struct child *child);

/* Closing the channel tells the child to finish. */
void child_close(struct child *child);

/* The child sees the channel close, but can still answer. */
void child_stop_sending(struct child *child);

/* Closes it too. A tool is killed with all that it has started. */
void child_kill(struct child *child);

/* Reaps the child if it ends by the deadline. True if there is none any more. */
bool child_reap(struct child *child, uint64_t deadline);

/* Leaves a child that is stuck in the kernel to a thread, which reaps it whenever it ends. */
void child_reap_async(struct child *child);

/* In a forked process: forgets the parent's child, without disturbing it. */
void child_disown(struct child *child);
