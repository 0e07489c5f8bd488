/* SPDX-License-Identifier: MIT */
/* What a DRM driver says of one client in /proc/PID/fdinfo/FD. */
#pragma once

#include "model/process_reply.h"

#define MAX_ENGINES 16

/* Each number is -1 if it was not given. */
struct fdinfo_engine {
	char name[ENGINE_NAME_SIZE];
	int64_t nanoseconds;
	int64_t cycles, total_cycles;
	int64_t capacity;
};

struct fdinfo {
	int64_t client;
	int64_t pasid;
	int64_t device_memory, host_memory;
	struct fdinfo_engine engines[MAX_ENGINES];
	size_t engine_count; /* each has nanoseconds, or both kinds of cycles */
};

/* Ignores lines that make no sense. False if nothing tells of a client. */
bool fdinfo_parse(const char *text, struct fdinfo *info);
bool fdinfo_has_client(const struct fdinfo *info);

/* Adds the engine, with nothing given, if it is new. NULL if there is no room for it. */
struct fdinfo_engine *fdinfo_find_engine(struct fdinfo *info, const char *name);
