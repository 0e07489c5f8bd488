/* SPDX-License-Identifier: MIT */
/* What sources say of processes. A number that is unknown is -1. */
#pragma once

#include "util/base.h"

/* Linux gives out none above it. */
#define MAX_PID (1 << 22)

/* Where a source has its figures from, which decides how they go with those of fdinfo. */
enum process_origin {
	PROCESS_NOT_REPORTED, /* it was only seen to hold a device file */
	PROCESS_FROM_LIBRARY,
	PROCESS_FROM_FDINFO, /* by the PIDs that we see, and repeated for each holder of a client */
	PROCESS_FROM_QUEUES, /* the kernel's compute queues, by the PIDs of the first namespace */
};

/* A process may be reported more than once. */
struct process_report {
	int64_t pid;
	int64_t memory;
	int64_t pasid;
	int utilization;
	enum process_origin origin;
	bool computes;
};

struct descriptor_id {
	int pid, fd;
};

/* The client behind a descriptor. The reports of its engines follow it. */
struct client_report {
	struct descriptor_id descriptor;
	int64_t id;
	int64_t device_memory, host_memory;
	int64_t pasid;
	uint64_t time_ns;
	bool is_timed; /* so an engine that is left out has not been used */
};

#define ENGINE_NAME_SIZE 32

struct engine_report {
	char name[ENGINE_NAME_SIZE];
	int64_t busy;  /* in cycles of the clock, or with no clock in nanoseconds */
	int64_t clock; /* the engine's cycles so far, busy or not */
	int64_t capacity;
	bool computes;
};
