/* SPDX-License-Identifier: MIT */
/* How the sources answer inquiries about processes. A number that is unknown is -1. */
#pragma once

#include "model/source_request.h"

/* Linux gives out none above it. */
#define MAX_PID (1 << 22)

enum process_reply {
	/* To REQUEST_PROCESSES. A process may be named more than once. */
	REPLY_PROCESS,
	REPLY_DEVICE_USE, /* one number: the percentage that the processes share */
	REPLY_COMPLETE,

	/* To REQUEST_CLIENTS. A client's engines follow it. */
	REPLY_CLIENT,
	REPLY_ENGINE,

	/*
	 * A saved file gives this in place of REPLY_COMPLETE if it leaves out what only draws. It
	 * gives each command line as ATTR_PROCESS_COMMAND, with the PID as its number.
	 */
	REPLY_COMPUTE_COMPLETE,
};

enum {
	PROCESS_PID,
	PROCESS_MEMORY,
	PROCESS_UTILIZATION,
	PROCESS_COMPUTES,
	PROCESS_PASID
};

enum {
	CLIENT_DESCRIPTOR,
	CLIENT_ID,
	CLIENT_DEVICE_MEMORY,
	CLIENT_HOST_MEMORY,
	CLIENT_PASID,
	CLIENT_TIME
};

/* The busy count goes by the engine's own clock, or with none in nanoseconds. */
enum {
	ENGINE_NAME, /* a hash */
	ENGINE_BUSY,
	ENGINE_CLOCK,
	ENGINE_CAPACITY,
	ENGINE_COMPUTES
};

/* REQUEST_CLIENTS asks about such numbers, up to a 0. */
static inline int64_t descriptor_number(int pid, int fd)
{
	return (int64_t)pid << 32 | fd;
}
