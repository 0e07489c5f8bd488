/* SPDX-License-Identifier: MIT */
/* Reading the processes: the steps in order, and the sums that end them. */
#include "context/census.h"

#include <math.h>

#include "host/record.h"
#include "model/text.h"

struct use *census_use(struct census *census, const struct accel_device *device, int pid,
		       const struct process_identity *identity)
{
	for (size_t i = census->use_count; i--;) {
		const struct accel_process *process = &census->uses[i].process;

		if (process->pid == pid && process->device == device &&
		    process->identity == identity)
			return &census->uses[i];
	}

	struct use *uses = array_make_room(census->uses, census->use_count, sizeof(*uses));

	census->failed |= !uses;
	if (!uses)
		return NULL;
	census->uses = uses;
	uses[census->use_count] = (struct use){
		.process = { device, identity, pid, .memory = -1, .utilization = NAN },
		.reporter = ORIGIN_NONE,
		.pasid = -1,
		.client_memory = -1,
	};
	return &uses[census->use_count++];
}

bool census_is_worker(const struct census *census, int pid)
{
	for (size_t i = 0; i < ORIGIN_COUNT; i++)
		if (census->workers[i] == pid)
			return true;
	return false;
}

/* A library's worker holds the devices, but is no user of them. */
static void find_workers(struct census *census)
{
	struct accel_context *context = census->context;

	for (enum origin origin = ORIGIN_DRIVERS; origin < ORIGIN_COUNT; origin++)
		census->workers[origin] = (int)host_note_number(
			context->host, phrase_of("worker %s", origin_name(origin)).text,
			host_is_live(context->host) ? context->sessions[origin].worker.pid : 0);
}

/* The inventory may be old, and to ask about a sleeper's processes would wake it. */
static bool is_awake(const struct accel_context *context, const struct accel_device *device)
{
	size_t slot = (size_t)device->slot[ORIGIN_BUS];
	char text[32];

	if (device->state != ACCEL_STATE_OK || slot >= context->bus_count)
		return device->state == ACCEL_STATE_OK;

	struct path path =
		path_of("%s/power/runtime_status", bus_device_path(&context->bus[slot]).text);
	ssize_t length = host_read(context->host, path.text, text, sizeof(text));
	const char *status = length < 0 ? NULL : text_from_file(text, (size_t)length);

	return !text_equal(status, "suspended") && !text_equal(status, "suspending");
}

static struct process_gap find_gap(const struct accel_device *device,
				   const struct census_device *seen, const char *unsearched)
{
	bool sleeps = !seen->awake &&
		      (device->state == ACCEL_STATE_OK || device->state == ACCEL_STATE_ASLEEP);

	if (seen->all_told || device->state == ACCEL_STATE_UNBOUND)
		return (struct process_gap){ NULL, false };
	if (device->state == ACCEL_STATE_PASSTHROUGH && !seen->holder_visible)
		unsearched = "a virtual machine's processes cannot be seen from its host";
	else if (!unsearched && !seen->holder_visible && !accel_device_get_node(device, 0))
		unsearched = "no node of the device is known, and no library named its processes";
	return (struct process_gap){ unsearched, !seen->compute_told && !sleeps };
}

static int compare_processes(const void *left, const void *right)
{
	const struct accel_process *a = left, *b = right;

	if (a->device != b->device)
		return a->device->row < b->device->row ? -1 : 1;
	return a->pid != b->pid ? a->pid - b->pid : !a->identity - !b->identity;
}

static struct accel_process conclude_use(const struct use *use)
{
	struct accel_process process = use->process;
	int64_t most = accel_device_get_usable_memory(process.device);

	/* KFD and fdinfo tell of the same buffers. Level Zero repeats fdinfo, for each sharer. */
	if (use->client_memory > process.memory ||
	    (use->client_memory >= 0 && use->reporter == ORIGIN_LEVEL_ZERO))
		process.memory = use->client_memory;
	if (most > 0 && process.memory > most)
		process.memory = most;

	/* The work in KFD's queues passes by the engines that fdinfo times. */
	if (use->reporter == ORIGIN_DRIVERS && process.utilization == 0)
		process.utilization = NAN;
	return process;
}

/* Takes the processes of the first one's device, and returns how many they are. */
static size_t limit_shares(struct accel_process *first, size_t count, double whole)
{
	double sum = 0;
	size_t length = 0;

	for (; length < count && first[length].device == first->device; length++)
		sum += isnan(first[length].utilization) ? 0 : first[length].utilization;
	for (size_t i = 0; sum > whole && i < length; i++) {
		first[i].estimated = first[i].utilization > 0;
		first[i].utilization = first[i].utilization * whole / sum;
	}
	return length;
}

static void conclude(struct census *census)
{
	struct accel_processes *list = census->list;

	list->items = calloc(census->use_count + 1, sizeof(*list->items));
	census->failed |= !list->items;
	if (!list->items)
		return;
	for (size_t i = 0; i < census->use_count; i++)
		if (!census->uses[i].is_double)
			list->items[list->count++] = conclude_use(&census->uses[i]);
	qsort(list->items, list->count, sizeof(*list->items), compare_processes);
	for (size_t i = 0; i < list->count;)
		i += limit_shares(
			&list->items[i], list->count - i,
			census->devices[device_whole(list->items[i].device)->index].shared_use);
}

/* A source that has failed says so in answer to every inquiry. */
static void drop_repeated_problems(struct accel_processes *list)
{
	struct error_list *problems = &list->problems;
	size_t count = problems->count;

	problems->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct accel_error *problem = problems->items[i];

		if (error_list_has(problems, problem->problem.message) ||
		    error_list_has(&list->inventory->problems, problem->problem.message))
			accel_error_free(problem);
		else
			problems->items[problems->count++] = problem;
	}
}

static void search_machine(struct census *census)
{
	const struct accel_inventory *inventory = census->list->inventory;
	struct host *host = census->context->host;
	bool must_search = false;

	census->began = host_uptime(host);
	census->nested = host_pids_are_nested(host);
	for (size_t i = 0; i < inventory->device_count; i++)
		census->devices[i] = (struct census_device){
			.awake = is_awake(census->context, inventory->devices[i]), .shared_use = 100
		};
	find_workers(census);
	census_choose_nodes(census);
	census_ask_sources(census);
	for (size_t i = 0; i < inventory->device_count; i++)
		must_search |= !census->devices[i].all_told &&
			       inventory->devices[i]->state != ACCEL_STATE_UNBOUND;

	const char *unsearched = must_search ? census_find_holders(census) : NULL;

	census_read_clients(census);
	census_join_kfd(census);
	census_read_commands(census);
	for (size_t i = 0; i < inventory->device_count; i++)
		census->list->gaps[i] =
			find_gap(inventory->devices[i], &census->devices[i], unsearched);
}

static void take_census(struct census *census)
{
	if (census->context->kind == ACCEL_MACHINE_SAVED_FILE)
		census_read_saved(census);
	else
		search_machine(census);
	conclude(census);
	drop_repeated_problems(census->list);
}

static struct accel_processes *read_processes(struct accel_context *context)
{
	if (!context->census)
		context->census = calloc(1, sizeof(*context->census));
	if (!context->census || (!context->inventory && !context_rescan(context, true)))
		return NULL;

	struct census census = {
		.context = context,
		.memory = context->census,
		.list = processes_new(context->inventory),
		.devices = calloc(context->inventory->device_count + 1, sizeof(*census.devices)),
	};

	census.failed = !census.list || !census.devices;
	if (!census.failed)
		take_census(&census);
	free(census.devices);
	free(census.uses);
	free(census.descriptors);
	if (!census.failed)
		return census.list;
	accel_processes_free(census.list);
	return NULL;
}

struct accel_processes *accel_processes_read(struct accel_context *context,
					     struct accel_error **error)
{
	if (context_enter(context, error))
		return NULL;

	struct accel_processes *list = read_processes(context);

	context_leave(context);
	if (!list)
		error_set_no_memory(error);
	return list;
}

void census_memory_free(struct census_memory *memory)
{
	if (!memory)
		return;
	name_list_free(&memory->nodes);
	holder_cache_forget(&memory->holders);
	free(memory->clients);
	free(memory->users);
	free(memory);
}
