/* SPDX-License-Identifier: MIT */
/* The processes that drivers and libraries name, and whether their PIDs mean anything here. */
#include <errno.h>

#include "context/census.h"

/* KFD gives the first namespace's PIDs, and NVML may. They must be shown to be the same process. */
static const struct process_identity *
verify(struct census *census, const struct accel_device *device, enum origin origin, int pid)
{
	const struct name_list *nodes = &census->memory->nodes;
	struct holdings holdings = { 0 };

	if (census->nested && origin == ORIGIN_DRIVERS)
		return NULL;

	int result = host_find_holdings(census->context->host, pid, nodes, &holdings);
	bool holds = false, by_control_node = !census->nested || !accel_device_get_node(device, 0);

	for (size_t i = 0; i < holdings.count; i++)
		holds |= device_has_node(device, nodes->names[holdings.items[i].node],
					 by_control_node);
	free(holdings.items);
	census->failed |= result == -ENOMEM;

	/* Where it cannot be looked into, it is enough that both count PIDs alike. */
	if (holds || (!census->nested && (holdings.some_denied || result == -ENOENT)))
		return census_identify(census, pid);
	return NULL;
}

static void take_process(struct census *census, const struct accel_device *whole,
			 enum origin origin, const struct reply *reply)
{
	const int64_t *numbers = reply->numbers;
	const struct accel_device *device = device_find_partition(whole, (size_t)reply->partition);

	if (numbers[PROCESS_PID] <= 0 || numbers[PROCESS_PID] > LARGEST_PID)
		return;

	int pid = (int)numbers[PROCESS_PID];
	const struct process_identity *identity;

	/* Of these, only Level Zero would name a worker, and it goes by our own /proc. */
	if (origin == ORIGIN_LEVEL_ZERO && census_is_worker(census, pid))
		return;
	identity = verify(census, whole, origin, pid);

	struct use *use = census_use(census, device ? device : whole, pid, identity);

	if (!use)
		return;

	/* One that both draws and computes is named twice, each time with all its memory. */
	if (numbers[PROCESS_MEMORY] > use->process.memory &&
	    numbers[PROCESS_MEMORY] <= MAX_MEMORY_BYTES)
		use->process.memory = numbers[PROCESS_MEMORY];
	if (numbers[PROCESS_UTILIZATION] >= 0 && numbers[PROCESS_UTILIZATION] <= 100)
		use->process.utilization = (double)numbers[PROCESS_UTILIZATION];
	use->process.computes |= numbers[PROCESS_COMPUTES] != 0;
	use->pasid = numbers[PROCESS_PASID];
	use->reporter = origin;
}

static void take_response(struct census *census, const struct accel_device *device,
			  enum origin origin)
{
	struct census_device *seen = &census->devices[device->index];
	struct response response;

	census->failed |= !inquiry_collect(census->context, device, origin, &response,
					   &census->list->problems);
	seen->silent |=
		response.status == ACCEL_STATUS_TIMEOUT || response.status == ACCEL_STATUS_LOST;
	for (size_t i = 0; i < response.reply_count; i++) {
		const struct reply *reply = &response.replies[i];

		if (reply->kind == REPLY_PROCESS)
			take_process(census, device, origin, reply);
		else if (reply->kind == REPLY_ALL_TOLD)
			*(origin == ORIGIN_NVML ? &seen->all_told : &seen->compute_told) = true;
		else if (reply->kind == REPLY_DEVICE_USE && (uint64_t)reply->numbers[0] <= 100)
			seen->shared_use = (double)reply->numbers[0];
	}
}

void census_ask_sources(struct census *census)
{
	static const enum origin origins[] = { ORIGIN_DRIVERS, ORIGIN_LEVEL_ZERO, ORIGIN_NVML };
	const struct accel_inventory *inventory = census->list->inventory;
	size_t count = inventory->device_count;

	for (size_t i = 0; i < count * ARRAY_SIZE(origins); i++)
		if (census->devices[i % count].awake)
			inquiry_post(census->context, inventory->devices[i % count],
				     origins[i / count],
				     &(struct inquiry){ .kind = INQUIRE_PROCESSES });
	census->failed |= !inquiries_wait(census->context);
	for (size_t i = 0; i < count * ARRAY_SIZE(origins); i++)
		if (census->devices[i % count].awake)
			take_response(census, inventory->devices[i % count], origins[i / count]);
}

/* How unlike they are, or -1 if they cannot be one. Newer kernels give KFD's processes no PASID. */
static int64_t distance(const struct use *local, const struct use *report)
{
	int64_t gap = llabs(local->client_memory - report->process.memory);

	if (report->reporter != ORIGIN_DRIVERS || report->process.identity || report->is_double ||
	    report->process.device != local->process.device)
		return -1;
	if (local->pasid > 0 && report->pasid > 0)
		return local->pasid == report->pasid ? 0 : -1;
	return gap <= report->process.memory / 8 ? gap : -1;
}

void census_join_kfd(struct census *census)
{
	for (size_t i = 0; i < census->use_count; i++) {
		struct use *local = &census->uses[i], *best = NULL;

		if (!local->holds_kfd || local->reporter != ORIGIN_NONE)
			continue;
		for (struct use *at = census->uses; at && at < census->uses + census->use_count;
		     at++)
			if (distance(local, at) >= 0 &&
			    (!best || distance(local, at) < distance(local, best)))
				best = at;
		if (best) {
			best->is_double = true;
			local->reporter = ORIGIN_DRIVERS;
			local->process.memory = best->process.memory;
		}
		local->process.computes |=
			best ||
			!census->devices[device_whole(local->process.device)->index].compute_told;
	}
}
