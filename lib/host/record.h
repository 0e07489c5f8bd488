/* SPDX-License-Identifier: MIT */
/*
 * Recording and replay, underneath the sources. Every host call has a key, and takes the same
 * steps: if host_replay() is true, it uses the replayed entry. Otherwise it makes the real call,
 * and passes the result to host_record().
 */
#pragma once

#include "host/host.h"
#include "model/capture_entry.h"

/* The result of what a capture does not hold. */
#define NOT_RECORDED (-ERR_NODATA)

/* Each returns 0 or a negative error number. An empty replay describes an unknown machine. */
int host_open_replay(struct value_reader entries, struct host **host);
int host_start_recording(struct host *host);

/* A worker adds to its caller's recording through this handle. NO_HANDLE if there is none. */
file_handle host_recording_handle(const struct host *host);
void host_join_recording(struct host *host, file_handle recording);

bool host_is_recording(const struct host *host);
bool host_is_replaying(const struct host *host);
bool host_records_or_replays(const struct host *host); /* either of those */
bool host_is_simulated(const struct host *host);

/* Begins the next reading. False if a capture has no more. */
bool host_next_reading(struct host *host);

/*
 * True if it is replaying, and then the entry holds the result; its key is NULL if there is none.
 */
bool host_replay(struct host *host, const char *key, struct capture_entry *replayed);
bool host_replay_event(struct host *host, const char *key, struct capture_entry *replayed);

/* Records it, if it is recording, and releases the values, which may be NULL. */
void host_record(struct host *host, enum entry_type type, const char *key, int64_t result,
		 struct buffer *values);

/*
 * For a text that comes from elsewhere. The first is true if it is replaying, and then gives the
 * text or NULL. The second takes NULL too.
 */
bool host_replay_text(struct host *host, const char *key, const char **text);
void host_record_text(struct host *host, enum value_type type, const char *key, const char *text);

/* Gives the number back, or in a replay the recorded one, which is -1 if there is none. */
int64_t host_note_number(struct host *host, const char *key, int64_t number);

/*
 * Notes how a worker ended, or with a process of 0 this thread. That is safe in a signal handler.
 */
void host_record_fault(struct host *host, int process, struct fault fault);

/* A replay does not hang or crash where the recording did, but reports it here until cleared. */
struct fault host_replay_fault(const struct host *host);
void host_clear_replay_fault(struct host *host);
