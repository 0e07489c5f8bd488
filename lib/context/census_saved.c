/* SPDX-License-Identifier: MIT */
/* The processes that a saved file lists. Their PIDs mean nothing here, so none is looked up. */
#include <string.h>

#include "context/census.h"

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

static const struct process_identity *identify(struct census *census,
					       const struct description *commands, int pid)
{
	const char *command = NULL;

	for (size_t i = 0; !command && i < commands->count; i++)
		if (commands->items[i].number == pid)
			command = commands->items[i].text;
	if (!command)
		return NULL;

	struct process_identity *identity = calloc(1, sizeof(*identity));

	census->failed |= !identity;
	if (!identity)
		return NULL;
	*identity = (struct process_identity){ .pid = pid,
					       .start = -1,
					       .name = name_in(command),
					       .command = strdup(command),
					       .next = census->list->identities };
	census->list->identities = identity;
	census->failed |= !identity->name || !identity->command;
	return identity;
}

static void take_process(struct census *census, const struct accel_device *whole,
			 const struct reply *reply, const struct description *commands)
{
	const struct accel_device *partition =
		device_find_partition(whole, (size_t)reply->partition);
	int pid = (int)reply->numbers[PROCESS_PID];
	struct use *use = census_use(census, partition ? partition : whole, pid, NULL);

	if (!use)
		return;
	if (!use->process.saved)
		use->process.saved = identify(census, commands, pid);

	/* One that both draws and computes may be named twice, each time with all its memory. */
	if (reply->numbers[PROCESS_MEMORY] > use->process.memory)
		use->process.memory = reply->numbers[PROCESS_MEMORY];
	use->process.computes |= reply->numbers[PROCESS_COMPUTES] != 0;
}

static struct process_gap take_response(struct census *census, const struct accel_device *device)
{
	struct process_gap gap = {
		.reason = "the saved file does not say which processes use the device",
		.hides_compute = true
	};
	struct response response;

	census->failed |= !inquiry_collect(census->context, device, ORIGIN_TOOLS, &response,
					   &census->list->problems);

	/* What closes the list comes last. */
	for (size_t i = 0; i < response.reply_count; i++) {
		const struct reply *reply = &response.replies[i];

		if (reply->kind == REPLY_PROCESS) {
			take_process(census, device, reply, response.attributes);
			gap.reason = "the saved file's list of processes is not complete";
		} else if (reply->kind == REPLY_COMPUTE_TOLD) {
			gap = (struct process_gap){
				.reason = "the saved file lists only compute processes"
			};
		} else if (reply->kind == REPLY_ALL_TOLD) {
			gap = (struct process_gap){ 0 };
		}
	}
	return gap;
}

void census_read_saved(struct census *census)
{
	const struct accel_inventory *inventory = census->list->inventory;

	for (size_t i = 0; i < inventory->device_count; i++)
		inquiry_post(census->context, inventory->devices[i], ORIGIN_TOOLS,
			     &(struct inquiry){ .kind = INQUIRE_PROCESSES });
	census->failed |= !inquiries_wait(census->context);
	for (size_t i = 0; i < inventory->device_count; i++)
		census->list->gaps[i] = take_response(census, inventory->devices[i]);
}
