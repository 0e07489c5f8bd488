/* SPDX-License-Identifier: MIT */
/*
 * For our own programs, which the library starts. These change the whole process, which a library
 * must not do to its caller, so they are not linked into libaccelctl.
 */
#pragma once

#include "platform/platform.h"

/* Call it first. False if there is no channel, because the library did not start this program. */
bool parent_claim_channel(void);
file_handle parent_channel(void);

/* One of child_options.extras, or NO_HANDLE if the parent did not pass it. */
file_handle parent_take_extra(int index, bool was_passed);

/*
 * Closes all that was inherited but the channel and the first extras. The caller's pipes must close
 * when it ends, even if this process is stuck in the kernel.
 */
void parent_close_inherited(int kept_extras);

/* Blocks until all is sent. False if the parent has closed the channel. */
bool parent_send(const void *bytes, size_t size);

/* Blocks until the parent closes the channel, and leaves what it sent unread. */
void parent_wait_for_close(void);

/* Appends what lies unread in the channel: its bytes, and the handles of child_send_files(). */
void parent_receive_files(struct buffer *bytes, struct buffer *files);

/* A regular file's name, up to any space, also after it was removed. Otherwise empty. */
struct strbuf file_get_name(file_handle file);

/* Another process. Where the system allows it, a later one with the same PID does not count. */
struct process_watch {
	int pid;
	file_handle handle;
};

/* It lasts until this process ends. */
struct process_watch process_watch_open(int pid);
void process_watch_wait(const struct process_watch *watch);

/*
 * Blocks for bytes from the parent, and returns how many, which may be 0. -1 once it has closed the
 * channel or has ended: a process that it forked can keep the channel open.
 */
ptrdiff_t parent_receive(const struct process_watch *parent, void *bytes, size_t size);

/* Whether parent_receive() would return at once. */
bool parent_has_news(const struct process_watch *parent);

bool environment_set(const char *name, const char *value);

/* Empties it in a set-id program, since whoever starts one chooses its environment. */
void environment_drop_untrusted(void);

/* Appends directories, with colons between them, to where tools are searched for. */
bool environment_extend_path(const char *directories);

/* Lets a request to terminate end this process, which started with that blocked. */
void process_accept_termination(void);

/* Kills this process if it still runs after that time. */
void process_exit_within(unsigned seconds);

/* How many processes and threads this user may have in all, or UINT64_MAX. */
uint64_t process_thread_limit(void);

/* Makes all threads share one heap, which saves address space. */
void process_use_one_heap(void);

enum crash_kind {
	CRASH_SEGV,
	CRASH_BUS,
	CRASH_ILL,
	CRASH_FPE,
	CRASH_ABORT,
	CRASH_TRAP,
	CRASH_EXIT, /* it called exit() */
};

/*
 * From now on, a guarded thread that crashes calls the handler and stops for ever, and the process
 * goes on. The handler runs as a signal handler. A system that cannot do this ends the process.
 */
void crash_contain(void (*handler)(void *guard, enum crash_kind kind));

/* Guards this thread, until it is called with NULL. The handler gets the pointer. */
void crash_guard_thread(void *guard);
