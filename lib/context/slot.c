/* SPDX-License-Identifier: MIT */
#include "context/slot.h"

#include <stdio.h>

#include "host/record.h"
#include "model/device.h"
#include "model/text.h"

/* A worker gone mad must not fill the caller's memory. */
#define MOST_ATTRIBUTES 8192
#define MOST_REPLIES 65536
#define MOST_PROBLEMS 64

/* A replayed task runs on past the point where the original hung or crashed, and is not heard. */
static bool is_deaf(const struct slot *slot)
{
	return slot->replayer && host_stall(slot->replayer).kind != FAULT_NONE;
}

static void take_operation(struct sink *sink, const char *operation)
{
	struct slot *slot = (struct slot *)sink;

	if (!is_deaf(slot))
		text_copy(slot->operation, sizeof(slot->operation), operation);
}

static void take_event(struct slot *slot, int64_t xid)
{
	if (!slot->events)
		slot->events = malloc(MOST_EVENTS * sizeof(*slot->events));
	if (!slot->events)
		slot->out_of_memory = true;
	else if (slot->event_count < MOST_EVENTS)
		slot->events[slot->event_count++] = xid;
}

static void take_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct slot *slot = (struct slot *)sink;

	struct description *kept = slot->task == TASK_INQUIRE ? &slot->answer : &slot->incoming;

	if (is_deaf(slot))
		return;
	if (attribute->key == ATTR_STATE)
		slot->task_state =
			state_combine(slot->task_state, (enum accel_state)attribute->number);
	else if (attribute->key == ATTR_XID)
		take_event(slot, attribute->number);
	else if (slot->task != TASK_SAMPLE && kept->count < MOST_ATTRIBUTES)
		slot->out_of_memory |= !description_add(kept, attribute);
}

static void take_measurement(struct sink *sink, const struct measurement *measurement)
{
	struct slot *slot = (struct slot *)sink;

	if (!slot->overdue && !is_deaf(slot) && !meter_add(&slot->meter, slot->origin, measurement))
		slot->out_of_memory = true;
}

static void take_reply(struct sink *sink, const struct reply *reply)
{
	struct slot *slot = (struct slot *)sink;

	if (!is_deaf(slot) && slot->replies.size < MOST_REPLIES * sizeof(*reply))
		buffer_append(&slot->replies, reply, sizeof(*reply));
	slot->out_of_memory |= slot->replies.failed;
}

static void take_problem(struct sink *sink, const struct problem *problem)
{
	struct slot *slot = (struct slot *)sink;

	if (problem->code == ACCEL_ERROR_MEMORY)
		slot->out_of_memory = true;
	else if (!is_deaf(slot) && slot->task_problems.count < MOST_PROBLEMS &&
		 !error_list_has(&slot->task_problems, problem->message))
		slot->out_of_memory |=
			!error_list_add(&slot->task_problems, problem, slot->origin, NULL);
}

void slot_init(struct slot *slot, enum origin origin, const struct host *host)
{
	bool replays = host && host_is_replaying(host);

	*slot = (struct slot){ .sink = { take_attribute, take_measurement, take_problem,
					 replays ? take_operation : NULL, WHOLE_DEVICE,
					 take_reply },
			       .origin = origin,
			       .replayer = replays ? host : NULL };
}

void slot_release(struct slot *slot)
{
	description_clear(&slot->description);
	description_clear(&slot->incoming);
	error_list_clear(&slot->problems);
	error_list_clear(&slot->task_problems);
	description_clear(&slot->answer);
	buffer_release(&slot->replies);
	meter_clear(&slot->meter);
	free(slot->events);
}

void slot_begin(struct slot *slot, enum task task)
{
	slot->task = task;
	slot->overdue = false;
	slot->operation[0] = slot->crash[0] = '\0';
	slot->task_state = ACCEL_STATE_OK;
	if (slot->task_problems.items)
		error_list_clear(&slot->task_problems);
	if (task == TASK_SAMPLE)
		meter_restart(&slot->meter);
	if (task == TASK_INQUIRE) {
		slot->inquired = true;
		description_clear(&slot->answer);
		buffer_release(&slot->replies);
	}
}

static bool settle_description(struct slot *slot)
{
	bool keep = description_has_identity(&slot->description) &&
		    !description_has_identity(&slot->incoming);
	bool changed = !keep && !description_equal(&slot->description, &slot->incoming);

	if (changed) {
		description_clear(&slot->description);
		slot->description = slot->incoming;
		slot->incoming = (struct description){ 0 };
	}
	description_clear(&slot->incoming);
	return changed;
}

bool slot_finish(struct slot *slot)
{
	bool changed = slot->overdue || slot->event_count;

	/* A sample that finds the device lost stands for a description, until the next one. */
	bool newly_lost = slot->task_state == ACCEL_STATE_LOST && slot->state != ACCEL_STATE_LOST;

	bool describes = slot->task < TASK_SAMPLE;

	if (describes)
		changed |= settle_description(slot);
	if (describes || newly_lost) {
		changed |= slot->state != slot->task_state ||
			   !error_list_equal(&slot->problems, &slot->task_problems);
		slot->state = slot->task_state;
		error_list_clear(&slot->problems);
		slot->problems = slot->task_problems;
		slot->task_problems = (struct error_list){ 0 };
	}
	slot->task = TASK_NONE;
	slot->overdue = false;
	return changed;
}

void slot_cancel(struct slot *slot)
{
	if (slot->task == TASK_DESCRIBE && !description_has_identity(&slot->description))
		settle_description(slot);
	description_clear(&slot->incoming);
	slot->task = TASK_NONE;
	slot->overdue = false;
}

const struct description *slot_description(const struct slot *slot)
{
	return slot->task == TASK_DESCRIBE && !description_has_identity(&slot->description)
		       ? &slot->incoming
		       : &slot->description;
}

bool slot_list_problems(const struct slot *slot, struct error_list *list,
			const struct error_place *place)
{
	static const char *const tasks[] = {
		[TASK_SCAN] = "scan",
		[TASK_DESCRIBE] = "describe",
		[TASK_SAMPLE] = "sample",
		[TASK_INQUIRE] = "inquire",
	};
	char message[OPERATION_SIZE + 96];

	if (!slot_is_stuck(slot))
		return error_list_add_all(list, &slot->problems, place);

	struct problem problem = { *slot->crash ? ACCEL_ERROR_WORKER : ACCEL_ERROR_TIMEOUT,
				   NO_NATIVE_CODE,
				   *slot->operation ? slot->operation : tasks[slot->task],
				   message };

	if (*slot->crash)
		snprintf(message, sizeof(message), "%s %s in the worker", problem.operation,
			 slot->crash);
	else
		snprintf(message, sizeof(message), "%s timed out: no answer came by the deadline",
			 problem.operation);
	return error_list_add(list, &problem, slot->origin, place);
}
