/* SPDX-License-Identifier: MIT */
#include "pick/candidates.h"

#include <accelctl/sample.h>
#include <accelctl/visibility.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "host/system.h"
#include "model/query.h"
#include "util/text.h"

/* A desktop, or a monitor's own queries, can keep an unused GPU a little above zero. */
#define IDLE_PERCENT 5

/* What a request is judged against. Each pointer is NULL where the request has no need of it. */
struct evidence {
	const struct accel_request *request;
	const struct accel_topology *topology;
	struct accel_selection *named, *included;
	struct accel_sample *sample;
	struct accel_processes *processes;
	struct accel_visibility *visibility;
	const struct interface *near;
};

static bool holds(const struct accel_selection *selection, const struct accel_device *device)
{
	for (size_t i = 0; selection && i < selection->count; i++)
		if (selection->devices[i] == device)
			return true;
	return false;
}

static int find_interface(struct evidence *evidence, struct accel_error **error)
{
	const struct accel_topology *topology = evidence->topology;
	struct buffer names = { 0 };

	for (size_t i = 0; i < topology->interface_count; i++) {
		if (text_equal(topology->interfaces[i].name, evidence->request->near))
			evidence->near = &topology->interfaces[i];
		buffer_printf(&names, "%s%s", i ? ", " : "", topology->interfaces[i].name);
	}
	if (!evidence->near && names.failed)
		error_set_no_memory(error);
	else if (!evidence->near)
		error_set(
			error, ACCEL_ERROR_NO_MATCH,
			"no network or RDMA interface on the bus is called '%s'; the machine has %s",
			evidence->request->near, names.data ? names.data : "none");
	buffer_release(&names);
	return evidence->near ? 0 : -1;
}

/* A rate, such as Intel's utilisation, takes two readings. */
static int take_sample(struct evidence *evidence, struct accel_context *context,
		       struct accel_error **error)
{
	struct accel_query query = { .fields = FIELD(MEMORY_USED) | FIELD(MEMORY_TOTAL) |
					       FIELD(MEMORY_RESERVED) | FIELD(SHARED_MEMORY_USED) |
					       FIELD(SHARED_MEMORY_TOTAL) };

	if (evidence->request->flags & ACCEL_REQUEST_IDLE)
		query.fields |= FIELD(UTILIZATION);
	evidence->sample = accel_sample(context, &query, error);
	if (evidence->sample && accel_sample_has_seeded(evidence->sample)) {
		accel_sample_free(evidence->sample);
		clock_sleep(100 * MILLISECOND);
		evidence->sample = accel_sample(context, &query, error);
	}
	return evidence->sample ? 0 : -1;
}

static int gather(struct evidence *evidence, struct accel_context *context,
		  struct accel_error **error)
{
	const struct accel_request *request = evidence->request;
	const struct accel_inventory *inventory = evidence->topology->inventory;

	if (request->candidates) {
		evidence->named = accel_inventory_select(inventory, request->candidates, error);
		if (!evidence->named)
			return -1;
	}
	if (request->included) {
		evidence->included = accel_inventory_select(inventory, request->included, error);
		if (!evidence->included)
			return -1;
	}
	if (inventory->kind == ACCEL_MACHINE_LIVE ||
	    (request->is_for_this_process && inventory->kind == ACCEL_MACHINE_DIRECTORY)) {
		evidence->visibility = accel_visibility_read(context, NULL, error);
		if (!evidence->visibility)
			return -1;
	}
	if (request->flags & (ACCEL_REQUEST_IDLE | ACCEL_REQUEST_PREFER_IDLE)) {
		evidence->processes = accel_processes_read(context, error);
		if (!evidence->processes)
			return -1;
	}
	if (request->near && find_interface(evidence, error))
		return -1;
	if ((request->min_free_memory > 0 || (request->flags & ACCEL_REQUEST_IDLE)) &&
	    take_sample(evidence, context, error))
		return -1;
	return 0;
}

/* NaN if unknown. A device that sleeps has nothing running on it. */
static double free_memory(const struct evidence *evidence, const struct accel_device *device)
{
	const struct accel_sample *sample = evidence->sample;
	double own = accel_sample_get_value(sample, device, ACCEL_FIELD_MEMORY_TOTAL) -
		     accel_sample_get_value(sample, device, ACCEL_FIELD_MEMORY_USED);
	double shared = accel_sample_get_value(sample, device, ACCEL_FIELD_SHARED_MEMORY_TOTAL) -
			accel_sample_get_value(sample, device, ACCEL_FIELD_SHARED_MEMORY_USED);
	double reserved = accel_sample_get_value(sample, device, ACCEL_FIELD_MEMORY_RESERVED);

	if (accel_device_get_state(device) == ACCEL_STATE_ASLEEP)
		return accel_device_get_usable_memory(device) < 0
			       ? NAN
			       : (double)accel_device_get_usable_memory(device);
	if (reserved > 0)
		own -= reserved;
	return isnan(own) ? shared : isnan(shared) ? own : own + shared;
}

static const char *why_not_idle(const struct evidence *evidence, const struct accel_device *device)
{
	double use = accel_sample_get_value(evidence->sample, device, ACCEL_FIELD_UTILIZATION);
	int users = accel_processes_count_compute(evidence->processes, device);

	if (users > 0 || use > IDLE_PERCENT)
		return users > 0 ? "in use by a process" : "busy";
	return users && isnan(use) && accel_device_get_state(device) != ACCEL_STATE_ASLEEP
		       ? "not known to be idle"
		       : NULL;
}

static const char *why_inaccessible(struct candidate *candidate)
{
	const char *node = accel_device_get_blocked_node(candidate->device);

	snprintf(candidate->wording, sizeof(candidate->wording),
		 "not accessible to this process%s%s", node ? ", which cannot open " : "",
		 node ? node : "");
	return candidate->wording;
}

static const char *why_unfit(const struct evidence *evidence, struct candidate *candidate)
{
	const struct accel_device *device = candidate->device;
	enum accel_state state = evidence->sample ? accel_sample_get_state(evidence->sample, device)
						  : accel_device_get_state(device);
	const struct accel_device *latest =
		evidence->sample
			? inventory_find_same(accel_sample_get_inventory(evidence->sample), device)
			: NULL;

	if (state > ACCEL_STATE_ASLEEP)
		return state == ACCEL_STATE_UNBOUND	  ? "unbound, with no driver"
		       : state == ACCEL_STATE_PASSTHROUGH ? "passed through to a guest"
							  : accel_state_name(state);
	if (accel_device_get_health(latest ? latest : device) == ACCEL_HEALTH_FAILED)
		return "failed";
	if (!accel_device_get_accessible(device))
		return why_inaccessible(candidate);
	if (!device->parent && device_is_mig(device))
		return "in MIG mode, so offered only as instances";

	int seen = evidence->visibility ? accel_visibility_sees(evidence->visibility, device) : 1;

	return seen == 1 ? NULL
	       : seen	 ? "not known to be visible in this environment; see 'visible'"
			 : "not visible in this environment; see 'visible'";
}

static const char *why_unwanted(const struct evidence *evidence, const struct accel_device *device)
{
	const struct accel_request *request = evidence->request;
	const char *vendor = accel_device_get_vendor(device);
	int64_t memory = accel_device_get_usable_memory(device);

	if (request->vendor && !(vendor && strlen(vendor) == strlen(request->vendor) &&
				 text_starts_nocase(vendor, request->vendor)))
		return "of another vendor";
	if (request->min_memory > 0 && memory < request->min_memory)
		return memory < 0 ? "of unknown memory size" : "too little memory";
	if (request->min_free_memory > 0 &&
	    !(free_memory(evidence, device) >= (double)request->min_free_memory))
		return isnan(free_memory(evidence, device)) ? "of unknown free memory"
							    : "too little free memory";
	if (device->parent && device_is_mig(device) && request->count > 1 &&
	    !(request->flags & ACCEL_REQUEST_SEVERAL_MIG))
		return "MIG instances, of which a job gets only one unless it is forced";
	if (!device->parent && (request->flags & ACCEL_REQUEST_PARTITIONS))
		return "not partitioned";
	return request->flags & ACCEL_REQUEST_IDLE ? why_not_idle(evidence, device) : NULL;
}

/* By kind first, then by whether it is in use, and then by its distance from the interface. */
static int rank_of(const struct evidence *evidence, const struct accel_device *device)
{
	int integrated = accel_device_get_integrated(device);
	int kind = accel_device_get_kind(device) == ACCEL_KIND_NPU ? 3
		   : integrated == 1				   ? 2
								   : integrated < 0;
	int distance = evidence->near
			       ? ACCEL_LINK_PIX - evidence->near->paths[device_whole(device)->index]
			       : 0;
	bool in_use = evidence->processes &&
		      accel_processes_count_compute(evidence->processes, device) > 0;

	return (kind * 2 + in_use) * 8 + distance;
}

static void add(struct candidates *candidates, const struct evidence *evidence,
		const struct accel_device *device)
{
	const struct accel_request *request = evidence->request;
	bool included = holds(evidence->included, device);

	if (evidence->named && !included && !holds(evidence->named, device) &&
	    !holds(evidence->named, device->parent))
		return;

	struct candidate *candidate = &candidates->items[candidates->count++];

	*candidate = (struct candidate){ .device = device,
					 .included = included,
					 .rank = included ? -1 : rank_of(evidence, device) };

	const char *objection = why_unfit(evidence, candidate);

	if (!objection)
		objection = why_unwanted(evidence, device);
	if (!objection && request->objection)
		objection = request->objection(request->objection_data, device);
	candidate->objection = objection;
}

/* A device and its partitions are never candidates together. */
static bool is_offered_in_parts(const struct evidence *evidence, const struct accel_device *device)
{
	bool part_is_named = false;

	for (size_t i = 0; i < device->partition_count; i++)
		part_is_named |= holds(evidence->included, device->partitions[i]) ||
				 (holds(evidence->named, device->partitions[i]) &&
				  !holds(evidence->named, device));
	return device->partition_count && !holds(evidence->included, device) &&
	       (part_is_named || device_is_mig(device) ||
		(evidence->request->flags & ACCEL_REQUEST_PARTITIONS));
}

int candidates_find(struct candidates *candidates, struct accel_context *context,
		    const struct accel_topology *topology, const struct accel_request *request,
		    struct accel_error **error)
{
	const struct accel_inventory *inventory = topology->inventory;
	struct evidence evidence = { .request = request, .topology = topology };

	*candidates =
		(struct candidates){ calloc(inventory->row_count + 1, sizeof(struct candidate)), 0,
				     NULL };

	int result =
		candidates->items ? gather(&evidence, context, error) : error_set_no_memory(error);

	for (size_t i = 0; !result && i < inventory->device_count; i++) {
		const struct accel_device *device = inventory->devices[i];

		if (!is_offered_in_parts(&evidence, device))
			add(candidates, &evidence, device);
		else
			for (size_t part = 0; part < device->partition_count; part++)
				add(candidates, &evidence, device->partitions[part]);
	}
	candidates->processes = evidence.processes;
	accel_selection_free(evidence.named);
	accel_selection_free(evidence.included);
	accel_sample_free(evidence.sample);
	accel_visibility_free(evidence.visibility);
	return result;
}
