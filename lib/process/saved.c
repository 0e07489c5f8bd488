/* SPDX-License-Identifier: MIT */
/* The processes that a saved file lists. Their PIDs mean nothing here, so none is looked up. */
#include <string.h>

#include "process/process_scan.h"

/* The last part of the program's path. On Windows a path often has spaces, and ends in ".exe". */
static char *name_in(const char *command)
{
	const char *end = command + strcspn(command, " "), *start;
	bool is_windows = command[0] && (command[1] == ':' || command[0] == '\\');

	if (is_windows) {
		end = strcasestr(command, ".exe");
		end = end ? end + strlen(".exe") : command + strlen(command);
	}
	start = end;
	while (start > command && start[-1] != '/' && start[-1] != '\\')
		start--;
	return strndup(start, (size_t)(end - start));
}

static const struct process_identity *identify(struct process_scan *scan,
					       const struct attribute_list *commands, int pid)
{
	const char *command = NULL;

	for (size_t i = 0; !command && i < commands->count; i++)
		if (commands->items[i].number == pid)
			command = commands->items[i].text;
	if (!command)
		return NULL;

	struct process_identity *identity = calloc(1, sizeof(*identity));

	scan->failed |= !identity;
	if (!identity)
		return NULL;
	*identity = (struct process_identity){ .pid = pid,
					       .start = -1,
					       .name = name_in(command),
					       .command = strdup(command),
					       .next = scan->list->identities };
	scan->list->identities = identity;
	scan->failed |= !identity->name || !identity->command;
	return identity;
}

static void take_process(struct process_scan *scan, const struct accel_device *whole,
			 const struct reply *reply, const struct attribute_list *commands)
{
	const struct accel_device *partition =
		device_find_partition(whole, (size_t)reply->partition);
	int pid = (int)reply->process.pid;
	struct process_usage *usage = scan_usage(scan, partition ? partition : whole, pid, NULL);

	if (!usage)
		return;
	if (!usage->process.saved)
		usage->process.saved = identify(scan, commands, pid);

	/* One that both draws and computes may be named twice, each time with all its memory. */
	if (reply->process.memory > usage->process.memory)
		usage->process.memory = reply->process.memory;
	usage->process.computes |= reply->process.computes;
}

static struct process_gap take_response(struct process_scan *scan,
					const struct accel_device *device)
{
	struct process_gap gap = {
		.reason = "the saved file does not say which processes use the device",
		.hides_compute = true
	};
	struct response response;

	scan->failed |=
		!context_collect_response(scan->context, device, source_of_kind(SOURCE_TOOL),
					  REQUEST_PROCESSES, &response, &scan->list->problems);

	/* What closes the list comes last. */
	for (size_t i = 0; i < response.reply_count; i++) {
		const struct reply *reply = &response.replies[i];

		if (reply->kind == REPLY_PROCESS) {
			take_process(scan, device, reply, response.attributes);
			gap.reason = "the saved file's list of processes is not complete";
		} else if (reply->kind == REPLY_COMPUTE_COMPLETE) {
			gap = (struct process_gap){
				.reason = "the saved file lists only compute processes"
			};
		} else if (reply->kind == REPLY_COMPLETE) {
			gap = (struct process_gap){ 0 };
		}
	}
	return gap;
}

void scan_read_saved(struct process_scan *scan)
{
	const struct accel_inventory *inventory = scan->list->inventory;

	for (size_t i = 0; i < inventory->device_count; i++)
		context_post_request(scan->context, inventory->devices[i],
				     source_of_kind(SOURCE_TOOL),
				     &(struct source_request){ .kind = REQUEST_PROCESSES });
	scan->failed |= !context_wait_requests(scan->context);
	for (size_t i = 0; i < inventory->device_count; i++)
		scan->list->gaps[i] = take_response(scan, inventory->devices[i]);
}
