/* SPDX-License-Identifier: MIT */
#include "session/source_device.h"

#include <stdio.h>

#include "host/record.h"
#include "model/device.h"
#include "util/text.h"

/* A worker gone mad must not fill the caller's memory. */
#define MAX_ATTRIBUTES 8192
#define MAX_REPLIES 65536
#define MAX_PROBLEMS 64

/* A replayed task runs on past the point where the original hung or crashed, and is not heard. */
static bool replay_stalled(const struct source_device *slot)
{
	return slot->replayer && host_replay_fault(slot->replayer).kind != FAULT_NONE;
}

static void take_operation(struct sink *sink, const char *operation)
{
	struct source_device *slot = (struct source_device *)sink;

	if (!replay_stalled(slot))
		text_copy(slot->operation, sizeof(slot->operation), operation);
}

static void take_event(struct sink *sink, const struct event_report *event)
{
	struct source_device *slot = (struct source_device *)sink;

	if (replay_stalled(slot))
		return;
	if (!slot->events)
		slot->events = malloc(MAX_EVENTS * sizeof(*slot->events));
	if (!slot->events)
		slot->out_of_memory = true;
	else if (slot->event_count < MAX_EVENTS)
		slot->events[slot->event_count++] = *event;
}

static void take_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct source_device *slot = (struct source_device *)sink;

	struct attribute_list *kept = slot->task == TASK_REQUEST ? &slot->answer : &slot->incoming;

	if (replay_stalled(slot))
		return;
	if (attribute->key == ATTR_STATE)
		slot->task_state =
			state_combine(slot->task_state, (enum accel_state)attribute->number);

	else if (slot->task != TASK_SAMPLE && kept->count < MAX_ATTRIBUTES)
		slot->out_of_memory |= !attribute_list_add(kept, attribute);
}

static void take_measurement(struct sink *sink, const struct measurement *measurement)
{
	struct source_device *slot = (struct source_device *)sink;

	if (!slot->timed_out && !replay_stalled(slot) &&
	    !reading_store_add(&slot->store, slot->source_id, measurement))
		slot->out_of_memory = true;
}

static void take_reply(struct sink *sink, const struct reply *reply)
{
	struct source_device *slot = (struct source_device *)sink;

	if (!replay_stalled(slot) && slot->replies.size < MAX_REPLIES * sizeof(*reply))
		buffer_append(&slot->replies, reply, sizeof(*reply));
	slot->out_of_memory |= slot->replies.failed;
}

static void take_problem(struct sink *sink, const struct problem *problem)
{
	struct source_device *slot = (struct source_device *)sink;

	if (problem->code == ACCEL_ERROR_MEMORY)
		slot->out_of_memory = true;
	else if (!replay_stalled(slot) && slot->task_problems.count < MAX_PROBLEMS &&
		 !error_list_has(&slot->task_problems, problem->message))
		slot->out_of_memory |=
			!error_list_add(&slot->task_problems, problem, slot->source_id, NULL);
}

void source_device_init(struct source_device *slot, enum source_id source_id,
			const struct host *host)
{
	bool replays = host && host_is_replaying(host);

	*slot = (struct source_device){ .sink = { .attribute = take_attribute, .measurement = take_measurement, .event = take_event, .reply = take_reply, .problem = take_problem, .set_operation = replays ? take_operation : NULL, .partition = WHOLE_DEVICE, },
					.source_id = source_id,
					.replayer = replays ? host : NULL };
}

void source_device_release(struct source_device *slot)
{
	attribute_list_clear(&slot->description);
	attribute_list_clear(&slot->incoming);
	error_list_clear(&slot->problems);
	error_list_clear(&slot->task_problems);
	attribute_list_clear(&slot->answer);
	buffer_release(&slot->replies);
	reading_store_clear(&slot->store);
	free(slot->events);
}

void source_device_begin(struct source_device *slot, enum task task)
{
	slot->task = task;
	slot->timed_out = false;
	slot->operation[0] = slot->crash[0] = '\0';
	slot->task_state = ACCEL_STATE_OK;
	if (slot->task_problems.items)
		error_list_clear(&slot->task_problems);
	if (task == TASK_SAMPLE)
		reading_store_restart(&slot->store);
	if (task == TASK_REQUEST) {
		slot->requested = true;
		attribute_list_clear(&slot->answer);
		buffer_release(&slot->replies);
	}
}

static bool commit_description(struct source_device *slot)
{
	bool keep = attribute_list_has_identity(&slot->description) &&
		    !attribute_list_has_identity(&slot->incoming);
	bool changed = !keep && !attribute_list_equal(&slot->description, &slot->incoming);

	if (changed) {
		attribute_list_clear(&slot->description);
		slot->description = slot->incoming;
		slot->incoming = (struct attribute_list){ 0 };
	}
	attribute_list_clear(&slot->incoming);
	return changed;
}

bool source_device_finish(struct source_device *slot)
{
	bool changed = slot->timed_out || slot->event_count;

	/* A sample that finds the device lost stands for a description, until the next one. */
	bool newly_lost = slot->task_state == ACCEL_STATE_LOST && slot->state != ACCEL_STATE_LOST;

	bool describes = slot->task < TASK_SAMPLE;

	if (describes)
		changed |= commit_description(slot);
	if (describes || newly_lost) {
		changed |= slot->state != slot->task_state ||
			   !error_list_equal(&slot->problems, &slot->task_problems);
		slot->state = slot->task_state;
		error_list_clear(&slot->problems);
		slot->problems = slot->task_problems;
		slot->task_problems = (struct error_list){ 0 };
	}
	slot->task = TASK_NONE;
	slot->timed_out = false;
	return changed;
}

void source_device_cancel(struct source_device *slot)
{
	if (slot->task == TASK_DESCRIBE && !attribute_list_has_identity(&slot->description))
		commit_description(slot);
	attribute_list_clear(&slot->incoming);
	slot->task = TASK_NONE;
	slot->timed_out = false;
}

const struct attribute_list *source_device_attributes(const struct source_device *slot)
{
	return slot->task == TASK_DESCRIBE && !attribute_list_has_identity(&slot->description)
		       ? &slot->incoming
		       : &slot->description;
}

bool source_device_list_problems(const struct source_device *slot, struct error_list *list,
				 const struct error_device *where)
{
	static const char *const tasks[] = {
		[TASK_SCAN] = "scan",
		[TASK_DESCRIBE] = "describe",
		[TASK_SAMPLE] = "sample",
		[TASK_REQUEST] = "inquire",
	};
	char message[OPERATION_SIZE + 96];

	if (!source_device_is_stuck(slot))
		return error_list_add_all(list, &slot->problems, where);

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
	return error_list_add(list, &problem, slot->source_id, where);
}
