/* SPDX-License-Identifier: MIT */
#include "processes.h"

#include <string.h>

#include "model/reply.h"
#include "util/text.h"
#include "values.h"

static bool fail_too_many_processes(struct reader *reader, size_t line)
{
	return parse_fail(reader->error, line, "more than %d processes, which is the limit",
			  MAX_LISTED_PROCESSES);
}

/* A command may begin like a word for a missing value, as "timeout 60 a.out" does. */
static bool is_command(const char *text)
{
	if (!text || !*text)
		return false;
	return missing_status(text) == ACCEL_STATUS_FRESH || (*text >= 'a' && *text <= 'z');
}

bool process_list_add(struct process_list *list, struct listed_process process, const char *command,
		      struct reader *reader, size_t line)
{
	if (process.pid <= 0) {
		list->has_gap = true;
		return true;
	}
	if (list->count == MAX_LISTED_PROCESSES)
		return fail_too_many_processes(reader, line);

	struct listed_process *items = array_make_room(list->items, list->count, sizeof(*items));

	if (!items)
		return parse_fail_no_memory(reader->error);
	list->items = items;
	if (is_command(command)) {
		process.command = strndup(command, MAX_COMMAND_BYTES);
		if (!process.command)
			return parse_fail_no_memory(reader->error);
		text_make_printable(process.command);
	}
	items[list->count++] = process;
	return true;
}

static void emit_listed(const struct listed_process *process, struct sink *sink)
{
	struct attribute command = { .key = ATTR_PROCESS_COMMAND,
				     .partition = WHOLE_DEVICE,
				     .number = process->pid,
				     .text = process->command };
	struct process_report report = {
		.pid = process->pid,
		.memory = process->memory,
		.pasid = -1,
		.utilization = -1,
		.origin = PROCESS_FROM_LIBRARY,
		.computes = process->computes,
	};

	if (process->command)
		sink->attribute(sink, &command);
	if (!sink->reply)
		return;
	sink->partition = process->partition;
	emit_process(sink, report);
	sink->partition = WHOLE_DEVICE;
}

bool process_list_emit(const struct process_list *list, struct reader *reader, struct sink *sink)
{
	reader->process_count += list->count;
	if (reader->process_count > MAX_LISTED_PROCESSES)
		return fail_too_many_processes(reader, 0);
	for (size_t i = 0; i < list->count; i++)
		emit_listed(&list->items[i], sink);
	if (list->has_gap || !sink->reply)
		return true;
	if (list->scope == PROCESSES_ALL)
		emit_reply(sink, (struct reply){ .kind = REPLY_COMPLETE });
	else if (list->scope == PROCESSES_COMPUTE)
		emit_reply(sink, (struct reply){ .kind = REPLY_COMPUTE_COMPLETE });
	return true;
}

void process_list_release(struct process_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i].command);
	free(list->items);
	*list = (struct process_list){ 0 };
}
