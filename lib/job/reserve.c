/* SPDX-License-Identifier: MIT */
/* From a request to leased devices, and what a process needs in order to use just those. */
#include <accelctl/process.h>
#include <stdio.h>

#include "core/core.h"
#include "job/job.h"
#include "pick/choice.h"
#include "pick/request.h"
#include "platform/platform.h"

#define LOCK_TIMEOUT (30 * SECOND)
#define POLL_PERIOD (50 * MILLISECOND)
#define POLLS_PER_RETRY 40

static const char *reject_leased(void *leases, const struct accel_device *device)
{
	return leases_is_taken(leases, device) ? "leased by another job" : NULL;
}

static int lock_with_deadline(const struct leases *leases, const char *name, uint64_t deadline,
			      uint64_t period)
{
	int fd;

	while ((fd = state_lock(&leases->dir, name, LOCK_EXCLUSIVE, deadline == UINT64_MAX)) ==
		       -ERR_INTR ||
	       (fd == -ERR_AGAIN && clock_now() < deadline))
		clock_sleep(period);
	return fd;
}

/*
 * Testing a lease takes it for a moment, so one job picks at a time. The holder of this lock may
 * have been stopped; leases are safe without it, only less well chosen.
 */
static int lock_picking(const struct leases *leases)
{
	return lock_with_deadline(leases, "turn", clock_now() + LOCK_TIMEOUT, MILLISECOND);
}

static int try_to_lease(struct accel_job *job, const struct accel_request *request,
			struct accel_error **error)
{
	int pick_lock = lock_picking(&job->leases), taken = 0;

	while (!taken) {
		accel_choice_free(job->choice);
		job->choice = accel_pick(job->context, request, error);
		taken = job->choice ? leases_take(&job->leases, job_selection(job), error) : -1;
	}
	state_unlock(pick_lock);
	return taken < 0 ? -1 : 0;
}

/* Whether the request could be met if every other job ended. */
static bool can_ever_be_met(struct accel_job *job, struct accel_request request,
			    struct accel_error **error)
{
	request.reject = NULL;
	request.ignores_processes = true;
	request.flags &= ~(unsigned)(ACCEL_REQUEST_IDLE | ACCEL_REQUEST_PREFER_IDLE);
	if (request.min_free_memory > request.min_memory)
		request.min_memory = request.min_free_memory;
	request.min_free_memory = 0;

	struct accel_choice *choice = accel_pick(job->context, &request, error);
	bool possible = choice;

	accel_choice_free(choice);
	return possible;
}

/* Equal requests share a queue. In one for all, a large request would hold up the others. */
static struct path queue_of(const struct accel_job *job, const struct accel_request *request)
{
	const char *texts[] = { request->vendor, request->candidates, request->included };
	uint64_t sum =
		((uint64_t)request->min_memory + request->count * 1009 + request->flags) * 67 +
		(uint64_t)job->leases.depth;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		for (const char *at = texts[i]; at && *at; at++)
			sum = sum * 31 + (unsigned char)*at + i;
	return path_of("queue-%u", (unsigned)(sum % 251));
}

/* It changes when a lease is taken or ends, which is far cheaper to see than to pick again. */
static uint64_t hash_leases(struct accel_job *job, const struct accel_inventory *inventory)
{
	int pick_lock = lock_picking(&job->leases);
	uint64_t sum = 0;

	for (size_t i = 0; i < inventory->device_count; i++)
		for (size_t part = 0; part <= inventory->devices[i]->partition_count; part++)
			sum = sum * 31 +
			      leases_is_taken(&job->leases,
					      part ? inventory->devices[i]->partitions[part - 1]
						   : inventory->devices[i]);
	state_unlock(pick_lock);
	return sum;
}

/* 0 once it has its leases, 1 if other jobs hold the devices, or -1. */
static int try_reserve(struct accel_job *job, const struct accel_request *request,
		       struct accel_error **error)
{
	struct accel_error *cause = NULL;

	if (!can_ever_be_met(job, *request, error))
		return -1;
	if (!try_to_lease(job, request, &cause))
		return 0;
	if (accel_error_get_code(cause) != ACCEL_ERROR_UNMET)
		return error_pass_on(error, cause);
	accel_error_free(cause);
	return 1;
}

static int wait_for_leases(struct accel_job *job, const struct accel_request *request,
			   uint64_t deadline, struct accel_error **error)
{
	int queue_lock = lock_with_deadline(&job->leases, queue_of(job, request).text, deadline,
					    POLL_PERIOD),
	    result = 1;

	for (bool first = true; result > 0; first = false) {
		struct accel_inventory *inventory = accel_list(job->context, error);
		uint64_t leased = inventory ? hash_leases(job, inventory) : 0;

		if (!inventory)
			result = -1;
		else if (clock_now() < deadline)
			result = try_reserve(job, request, error);
		else
			result = try_to_lease(job, request, error);
		if (result > 0 && first)
			log_printf(&context_config(job->context)->logger, ACCEL_LOG_NOTICE,
				   "waiting for devices to become free");
		for (int polls = 0; result > 0 && polls < POLLS_PER_RETRY &&
				    clock_now() < deadline && leased == hash_leases(job, inventory);
		     polls++)
			clock_sleep(POLL_PERIOD);
		accel_inventory_free(inventory);
	}
	state_unlock(queue_lock);
	return result;
}

static int lease(struct accel_job *job, struct accel_request request, double wait_seconds,
		 struct accel_error **error)
{
	request.is_for_this_process = true;
	request.skips_peer_access = true;
	request.flags |= ACCEL_REQUEST_PREFER_IDLE;
	if (!machine_is_changeable(job->context)) {
		job->choice = accel_pick(job->context, &request, error);
		return job->choice ? 0 : -1;
	}
	if (leases_open(&job->leases, error))
		return -1;
	request.reject = reject_leased;
	request.reject_data = &job->leases;
	if (wait_seconds == 0)
		return try_to_lease(job, &request, error);

	uint64_t deadline = UINT64_MAX;

	if (wait_seconds > 0 && wait_seconds < 1e9)
		deadline = clock_now() + (uint64_t)(wait_seconds * (double)SECOND);
	return wait_for_leases(job, &request, deadline, error);
}

static void add_notices(struct accel_job *job)
{
	const struct accel_selection *selection = job_selection(job);
	const struct accel_processes *processes = job->choice->processes;

	if (job->leases.dir.fd >= 0 && !job->leases.dir.for_all_users)
		lines_printf(
			&job->notices,
			"leases apply to your own jobs only, as /run/accelctl/leases is missing or not accessible");
	for (size_t i = 0; accel_choice_get_notice(job->choice, i); i++)
		lines_printf(&job->notices, "%s", accel_choice_get_notice(job->choice, i));
	for (size_t i = 0; processes && i < selection->count; i++) {
		int others = accel_processes_count_compute(processes, selection->devices[i]);

		if (others > 0)
			lines_printf(&job->notices,
				     "sharing device %s with %d other compute process%s",
				     device_number(selection->devices[i]).text, others,
				     others == 1 ? "" : "es");
	}
}

/* If any device's CPUs are unknown, binding to the others' could keep the job far from it. */
static void find_cpus(struct accel_job *job)
{
	const struct accel_selection *selection = job_selection(job);
	struct cpuset allowed, near = { 0 }, each;
	bool narrows = false;

	if (process_get_cpus(&allowed))
		return;
	for (size_t i = 0; i < selection->count; i++) {
		const char *list = accel_device_get_cpus(selection->devices[i]);

		if (!list || !cpuset_parse_list(&each, list))
			return;
		for (size_t word = 0; word < ARRAY_SIZE(near.words); word++)
			near.words[word] |= each.words[word] & allowed.words[word];
	}
	for (size_t word = 0; word < ARRAY_SIZE(near.words); word++)
		narrows |= near.words[word] != allowed.words[word];
	if (narrows)
		cpuset_format(&near, &job->cpus);
}

static int prepare(struct accel_job *job, struct accel_error **error)
{
	const struct accel_selection *selection = job_selection(job);

	job->environment = accel_environment_for(job->context, selection, error);
	if (!job->environment)
		return -1;
	while (accel_environment_get_name(job->environment, job->variable_count))
		job->variable_count++;
	snprintf(job->depth, sizeof(job->depth), "%d", job->leases.depth + 1);
	for (size_t i = 0; i < selection->count; i++)
		buffer_printf(&job->ids, "%s%s", i ? "," : "", selection->devices[i]->id);
	find_cpus(job);
	add_notices(job);
	if (job->notices.failed || job->ids.failed || job->cpus.failed)
		return error_set_no_memory(error);
	return 0;
}

struct accel_job *accel_job_reserve(struct accel_context *context,
				    const struct accel_request *request, double wait_seconds,
				    struct accel_error **error)
{
	struct accel_job *job = malloc(sizeof(*job));

	if (!job) {
		error_set_no_memory(error);
		return NULL;
	}
	*job = (struct accel_job){
		.context = context, .leases.dir.fd = -1, .jobmon = NO_CHILD, .owner_fd = -1
	};
	if (!lease(job, *request, wait_seconds, error) && !prepare(job, error))
		return job;
	accel_job_free(job);
	return NULL;
}

const struct accel_selection *accel_job_get_selection(const struct accel_job *job)
{
	return job_selection(job);
}

const char *accel_job_get_notice(const struct accel_job *job, size_t index)
{
	return lines_get(&job->notices, index);
}

const char *accel_job_get_variable(const struct accel_job *job, size_t index)
{
	static const char *const ours[] = { "ACCELCTL_DEVICES", LEASE_DEPTH_VARIABLE };

	if (index < job->variable_count)
		return accel_environment_get_name(job->environment, index);
	return NAME_IN(ours, index - job->variable_count);
}

const char *accel_job_get_value(const struct accel_job *job, size_t index)
{
	const char *const ours[] = { job->ids.data, job->depth };

	if (index < job->variable_count)
		return accel_environment_get_value(job->environment, index);
	return NAME_IN(ours, index - job->variable_count);
}

const char *accel_job_get_cpus(const struct accel_job *job)
{
	return job->cpus.size ? job->cpus.data : NULL;
}
