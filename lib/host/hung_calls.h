/* SPDX-License-Identifier: MIT */
/*
 * Calls that have hung in workers, noted for later processes. A worker in such a call cannot be
 * killed, so each command that made the call again would leave one more behind.
 */
#pragma once

#include "host/host.h"

#define MAX_HUNG_CALLS 256

struct hung_call {
	int source;	  /* its id */
	int64_t address;  /* PCI_ADDRESS_NONE if the source as a whole hangs */
	int pid;	  /* of the worker */
	uint64_t start;	  /* of that process, since its number may pass to another */
	uint64_t since;	  /* by clock_now() */
	bool is_at_start; /* a later process would make the call as it starts the source */
};

/* Appends root's and this user's to the buffer. Creates nothing, and skips what it cannot use. */
void hung_calls_load(struct host *host, struct buffer *calls);

/* Adds to those whose workers still exist. Returns 0, or a negative error number. */
int hung_calls_store(struct host *host, const struct hung_call *calls, size_t count);
