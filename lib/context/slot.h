/* SPDX-License-Identifier: MIT */
/* What a context knows of one source's one device, and the task that it has under way there. */
#pragma once

#include "host/host.h"
#include "model/health.h"
#include "model/meter.h"
#include "model/wire.h"

enum task {
	TASK_NONE,
	TASK_SCAN,
	TASK_DESCRIBE,
	TASK_SAMPLE,
	TASK_INQUIRE,
};

struct slot {
	struct sink sink;
	enum origin origin;
	bool out_of_memory;
	const struct host *replayer; /* NULL unless a capture is being replayed */

	/* From the last scan or description that was finished. */
	struct description description;
	enum accel_state state;
	struct error_list problems;

	/* Of the present task, or of the last one. */
	enum task task;
	bool overdue; /* nobody waits for it any longer */
	char operation[OPERATION_SIZE];
	char crash[48]; /* how it ended, if it will never finish */
	struct description incoming;
	enum accel_state task_state;
	struct error_list task_problems;

	/* What has happened since the inventory was built. */
	int64_t *events; /* XIDs */
	size_t event_count;

	/* Of the last inquiry. */
	bool inquired;
	struct description answer;
	struct buffer replies;

	struct meter meter;
	uint64_t round; /* the sample that the meter's readings belong to */
	uint64_t read_at;
};

void slot_init(struct slot *slot, enum origin origin, const struct host *host);
void slot_release(struct slot *slot);

void slot_begin(struct slot *slot, enum task task);

/* Returns whether an inventory would now be different. */
bool slot_finish(struct slot *slot);

/* For a task whose worker is gone. */
void slot_cancel(struct slot *slot);

/* The description; of a device never yet identified, whatever arrived before its task stuck. */
const struct description *slot_description(const struct slot *slot);

static inline bool slot_is_stuck(const struct slot *slot)
{
	return slot->task != TASK_NONE && slot->overdue;
}

/* Adds the slot's standing problems, with that of a task that is stuck. False if memory ran out. */
bool slot_list_problems(const struct slot *slot, struct error_list *list,
			const struct error_place *place);
