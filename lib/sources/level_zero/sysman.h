/* SPDX-License-Identifier: MIT */
/* What the files of the Level Zero source share. */
#pragma once

#include <pthread.h>

#include "host/library.h"
#include "model/description.h"
#include "sources/level_zero/abi.h"
#include "sources/source.h"

#define MOST_COMPONENTS 128
#define WORST_PREFERENCE 2

/* Each is listed and read on its own, so that a failing one costs only its own fields. */
enum family {
	FAMILY_ENGINES,
	FAMILY_POWER,
	FAMILY_TEMPERATURE,
	FAMILY_MEMORY,
	FAMILY_CLOCKS,
	FAMILY_FANS,
	FAMILY_COUNT
};

/* An engine, domain, sensor, module or fan that we have a use for. */
struct component {
	sysman_handle handle;
	field_set fields; /* what it feeds; none once it has proved unsupported */
	int preference; /* of a family's components only the best that answer are read; 0 is best */
	uint64_t size;	/* a memory module's */
};

struct components {
	struct component *items;
	size_t count;
	enum accel_status status; /* of listing them */
};

struct sysman_gpu {
	sysman_handle handle;
	int64_t address; /* once it is bound; under the source's lock */
	struct description facts;
	struct components families[FAMILY_COUNT];
};

struct sysman {
	struct library library;
	struct sysman_api api;
	const char *route;
	struct sysman_gpu gpus[MOST_COMPONENTS];
	size_t count;

	pthread_mutex_t lock;
	int64_t sleepers[MAX_DEVICES];
	size_t sleeper_count;
};

/* A task's calls, and the last one made, for its report. */
struct sysman_task {
	struct sysman *sysman;
	struct sink *sink;
	const char *function;
	bool lost;
	struct library_call call;
};

static inline bool sysman_begin(struct sysman_task *task, const char *function, bool exists)
{
	task->function = function;
	announce(task->sink, function);
	return exists;
}

/* Any symbol may be missing. */
#define SYSMAN_CALL(task, name, ...)                                                               \
	(sysman_begin(task, #name, (task)->sysman->api.name)                                       \
		 ? (sysman_result)LIBRARY_CALL(&(task)->sysman->library, &(task)->call,            \
					       SYSMAN_INDEX(name),                                 \
					       (task)->sysman->api.name(__VA_ARGS__), __VA_ARGS__) \
		 : SYSMAN_UNSUPPORTED_FEATURE)

#define SYSMAN_INDEX(name) (offsetof(struct sysman_api, name) / sizeof(void *))

/* What the last call's result means for a value. Reports a real failure or a lost device. */
enum accel_status sysman_judge(struct sysman_task *task, sysman_result result);

/* Reports that the last call succeeded with an answer that cannot be. */
enum accel_status sysman_nonsense(struct sysman_task *task);

/* Fills in up to MOST_COMPONENTS handles by the function of this index, which may be missing. */
enum accel_status sysman_list(struct sysman_task *task, size_t function, sysman_handle parent,
			      sysman_handle *handles, size_t *count);

/* Lists every family anew, and emits the size of the device's own memory. */
void sysman_find_components(struct sysman_task *task, struct sysman_gpu *gpu);
void sysman_drop_components(struct sysman_gpu *gpu);
field_set sysman_family_fields(enum family family);

/* The sums over the device's own modules. */
enum accel_status sysman_read_memory(struct sysman_task *task, const struct components *modules,
				     uint64_t *total, uint64_t *used);
void sysman_inquire(void *state, size_t slot, const struct inquiry *inquiry, struct sink *sink);
void sysman_sample(void *state, size_t slot, field_set wanted, struct sink *sink);
