/* SPDX-License-Identifier: MIT */
/* The channel to a worker. It moves messages, and leaves what they mean to the session. */
#pragma once

#include "host/child.h"
#include "host/host.h"
#include "model/wire.h"

struct transport {
	struct child worker;
	bool handshake_done;
	struct buffer inbox, outbox;
	size_t taken; /* of the inbox */
};

#define NO_TRANSPORT ((struct transport){ .worker = NO_CHILD })

struct start_error {
	int64_t native_code;
	char message[768];
};

/* The program is NULL for the one that was installed with the library. */
bool transport_start(struct transport *transport, const char *program, const struct source *source,
		     const struct host *host, struct start_error *error);

/* Sends what it can of the outbox, without blocking. False if the outbox ran out of memory. */
bool transport_send(struct transport *transport);

enum transport_result {
	TRANSPORT_MESSAGE,
	TRANSPORT_IDLE,
	TRANSPORT_CLOSED,
	TRANSPORT_NO_MEMORY,
	TRANSPORT_GARBAGE,
	TRANSPORT_WRONG_RELEASE,
};

/*
 * Takes the next message without blocking; it lasts until the next call. Each read of the channel
 * counts reads_left down, so that a worker that never stops cannot keep us past a deadline.
 */
enum transport_result transport_receive(struct transport *transport, struct wire_message *message,
					unsigned *reads_left);

/* Closes the channel, at which the worker ends. The caller reaps it. */
void transport_stop(struct transport *transport);
