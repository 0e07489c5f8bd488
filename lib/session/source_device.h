/* SPDX-License-Identifier: MIT */
/* What a context knows of one source's one device, and the task that it has under way there. */
#pragma once

#include "host/host.h"
#include "model/attribute_list.h"
#include "model/event.h"
#include "model/reading_store.h"
#include "model/reply.h"
#include "model/wire.h"

enum task {
	TASK_NONE,
	TASK_SCAN,
	TASK_DESCRIBE,
	TASK_SAMPLE,
	TASK_REQUEST,
};

struct source_device {
	struct sink sink;
	const struct source *source;
	bool out_of_memory;
	const struct host *replayer; /* NULL unless a capture is being replayed */

	/* From the last scan or description that was finished. */
	struct attribute_list description;
	uint64_t description_asked_at; /* it is no older than this, on the host's clock */
	enum accel_state state;
	struct error_list problems;

	/* Of the present task, or of the last one. */
	enum task task;
	uint64_t task_asked_at;
	bool timed_out;	   /* nobody waits for it any longer */
	bool slow;	   /* it timed out with calls still returning, or before it began */
	bool lacks_thread; /* it has not begun, since the worker can start no more threads */
	char operation[OPERATION_SIZE];
	char crash[48]; /* how it ended, if it will never finish */
	struct attribute_list incoming;
	bool has_new_condition;
	enum accel_state task_state;
	struct error_list task_problems;

	/* What has happened since the inventory was built. */
	struct event_report *events;
	size_t event_count;

	/* Of the last request. */
	bool requested;
	struct attribute_list answer;
	struct buffer replies;

	struct reading_store store;
	uint64_t sample_seq; /* the sample that the store's readings belong to */
	uint64_t read_at;
};

void source_device_init(struct source_device *device, const struct source *source,
			const struct host *host);
void source_device_release(struct source_device *device);

void source_device_begin(struct source_device *device, enum task task);

/* Nobody waits for its task any longer. Does nothing if it has none, or one that is stuck. */
void source_device_time_out(struct source_device *device, bool slow);

/* A task that was left as slow is hung now, if it has begun. Returns whether it was one. */
bool source_device_give_up(struct source_device *device);

/* Returns whether an inventory would now be different. */
bool source_device_finish(struct source_device *device);

/* For a task whose worker is gone. */
void source_device_cancel(struct source_device *device);

/* The description; of a device never yet identified, whatever arrived before its task stuck. */
const struct attribute_list *source_device_attributes(const struct source_device *device);

static inline bool source_device_is_stuck(const struct source_device *device)
{
	return device->task != TASK_NONE && device->timed_out;
}

static inline bool source_device_is_slow(const struct source_device *device)
{
	return source_device_is_stuck(device) && device->slow;
}

static inline bool source_device_is_hung(const struct source_device *device)
{
	return source_device_is_stuck(device) && !device->slow && !*device->crash;
}

/*
 * Adds the device's lasting problems, with that of a task that is stuck. False if memory ran out.
 */
bool source_device_list_problems(const struct source_device *device, struct error_list *list,
				 const struct error_device *where);

/* Likewise for its last task's problems, without those that the inventory has already. */
bool source_device_list_task_problems(const struct source_device *device, struct error_list *list,
				      const struct error_device *where);
