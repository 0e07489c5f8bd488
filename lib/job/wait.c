/* SPDX-License-Identifier: MIT */
#include "job/wait.h"

#include "platform/platform.h"
#include "visibility/variables.h"

/* A job's processes, memory and load can outlast its lease by this long. */
#define SETTLE_TIME (3 * SECOND)

/* How long a device that was busy counts as such while other jobs lease it. */
#define BUSY_TIME (60 * SECOND)

/* A job that only tests for idleness still learns of a failed device. */
#define LIST_PERIOD (60 * SECOND)

struct waiter {
	struct attempt *attempt;
	uint64_t began, deadline;
	uint64_t listed_at, retry_at;
	bool has_slept, has_released, lacks_ticket;
};

/* The longer a job has waited, the less a small delay matters to it. */
static uint64_t period(const struct waiter *waiter, uint64_t divisor, uint64_t least, uint64_t most)
{
	uint64_t share = (clock_now() - waiter->began) / divisor;

	return share < least ? least : min_u64(share, most);
}

static const struct logger *logger_of(const struct waiter *waiter)
{
	return &context_config(waiter->attempt->context)->logger;
}

/* Whether any one device would do, so that the bus shows enough to wait by. */
static bool takes_any_device(const struct accel_request *request)
{
	struct process_env env = process_env_from(NULL);

	return request->count == 1 && !process_env_lists_devices(&env) && !request->candidates &&
	       !request->included && !request->near && !request->min_memory &&
	       !request->min_free_memory &&
	       !(request->flags & (ACCEL_REQUEST_IDLE | ACCEL_REQUEST_PARTITIONS));
}

/* Whether the request can come to be met with no lease ending. */
static bool waits_for_use_to_end(const struct attempt *attempt)
{
	for_each_slot(slot, &attempt->claims)
		if (slot->busy_until)
			return true;
	return attempt->request.min_free_memory > 0 ||
	       (attempt->request.flags & ACCEL_REQUEST_IDLE);
}

static bool awaits_answer(const struct attempt *attempt)
{
	for_each_slot(slot, &attempt->claims)
		if (slot->is_eligible && slot->unresponsive_since)
			return true;
	return false;
}

static bool can_suspend(const struct attempt *attempt)
{
	for_each_slot(slot, &attempt->claims)
		if (!slot->device->is_skipped && slot->device->number[ATTR_CAN_SUSPEND] == 1)
			return true;
	return false;
}

/* Without a ticket the job still gets its devices, though others may overtake it. */
static int update_ticket(struct waiter *waiter, struct accel_error **error)
{
	struct attempt *attempt = waiter->attempt;
	struct buffer needs = { 0 };

	claims_write_needs(&attempt->claims, &needs);

	int result = queue_join(&attempt->queue, &needs);

	buffer_release(&needs);
	if (result == -ERR_NOMEM)
		return error_set_no_memory(error);
	if (result && !waiter->lacks_ticket)
		log_printf(logger_of(waiter), ACCEL_LOG_NOTICE,
			   "later jobs may start first, as %s cannot be written: %s",
			   attempt->leases->dir.path.text, errno_text(-result).text);
	waiter->lacks_ticket = result;
	return 0;
}

static int survey(struct waiter *waiter, struct accel_error **error)
{
	leases_reopen(waiter->attempt->leases);
	if (!attempt_survey(waiter->attempt))
		return error_set_no_memory(error);
	return update_ticket(waiter, error);
}

static bool should_try(struct waiter *waiter)
{
	const struct claims *claims = &waiter->attempt->claims;
	bool any_is_available = false, any_is_new = false;

	for_each_slot(slot, claims) {
		bool is_available = claims_is_available(claims, slot);

		slot->was_tried &= is_available;
		any_is_available |= is_available;
		any_is_new |= is_available && !slot->was_tried;
	}
	if (claims_has_enough(claims))
		return any_is_new || clock_now() >= waiter->retry_at;

	/* It must not keep devices from others if one that it needs will stay busy. */
	return any_is_available && waits_for_use_to_end(waiter->attempt) &&
	       clock_now() >= waiter->retry_at;
}

/*
 * While other jobs want the same devices, any sound one will do, and to open all for each job would
 * keep the driver busy. NULL if no other job wants them, or if the first did not do.
 */
static const struct slot *only_slot_to_open(const struct attempt *attempt)
{
	const struct slot *best = NULL;

	for_each_slot(slot, &attempt->claims) {
		if (!claims_is_available(&attempt->claims, slot))
			continue;
		if (!slot->device->is_skipped)
			return NULL;
		if (!best || slot->demand < best->demand)
			best = slot;
	}
	return best && (best->demand > 1 || !attempt->queue.is_last) ? best : NULL;
}

/* At the deadline the error must tell of every device. */
static void include_devices(const struct waiter *waiter)
{
	const struct attempt *attempt = waiter->attempt;
	const struct slot *only = only_slot_to_open(attempt);
	bool is_over = clock_now() >= waiter->deadline;

	for_each_slot(slot, &attempt->claims)
		if (is_over || slot == only ||
		    (!only && claims_is_available(&attempt->claims, slot)))
			context_include_later(attempt->context, slot->device);
}

/* The devices' health may have changed during the wait. */
static int list_again(struct waiter *waiter, struct accel_error **error)
{
	struct attempt *attempt = waiter->attempt;

	if (context_enter(attempt->context, error))
		return -1;
	if (attempt->opens_late)
		include_devices(waiter);

	bool listed = context_rescan(attempt->context, true);

	context_leave(attempt->context);
	if (!listed)
		return error_set_no_memory(error);
	waiter->listed_at = clock_now();
	waiter->has_released = false;
	return attempt_find_eligible(attempt, error) ? -1 : survey(waiter, error);
}

static int test_use(struct attempt *attempt, struct accel_error **error)
{
	if (context_enter(attempt->context, error))
		return -1;
	context_delay_rescan(attempt->context);
	context_leave(attempt->context);
	return attempt_test(attempt, error);
}

/* An available device that the pick has refused is busy, unless its job has only just ended. */
static int note_failure(struct waiter *waiter, struct accel_error **error)
{
	struct attempt *attempt = waiter->attempt;
	uint64_t longest = can_suspend(attempt) ? 30 * SECOND : 10 * SECOND, now = clock_now();

	if (!attempt_survey(attempt))
		return error_set_no_memory(error);
	waiter->retry_at = now + period(waiter, 10, 2 * SECOND, longest);
	for_each_slot(slot, &attempt->claims) {
		if (slot->device->is_skipped || !claims_is_available(&attempt->claims, slot))
			continue;
		slot->was_tried = true;
		if (slot->qualified || slot->unresponsive_since)
			slot->busy_until = 0;
		else if (slot->leased_at && now < slot->leased_at + SETTLE_TIME)
			waiter->retry_at = now + SETTLE_TIME / 2;
		else
			slot->busy_until = now + BUSY_TIME;
	}
	return update_ticket(waiter, error);
}

/* 0 once it has its leases, 1 if it must wait, or -1. */
static int try_now(struct waiter *waiter, struct accel_error **error)
{
	struct attempt *attempt = waiter->attempt;
	struct accel_error *cause = NULL;
	bool must_list = waiter->has_released || attempt_must_open(attempt) ||
			 awaits_answer(attempt) || clock_now() >= waiter->listed_at + LIST_PERIOD;
	int result = 0;

	if (waiter->has_slept && !must_list && waits_for_use_to_end(attempt))
		result = test_use(attempt, &cause);
	if (!result && (waiter->has_slept || must_list) && list_again(waiter, error))
		return -1;
	if (!result && !attempt_lease(attempt, &cause))
		return 0;
	if (accel_error_get_code(cause) != ACCEL_ERROR_UNMET)
		return error_pass_on(error, cause);
	accel_error_free(cause);
	return note_failure(waiter, error) ? -1 : 1;
}

static int sleep_a_little(struct waiter *waiter, struct accel_error **error)
{
	struct attempt *attempt = waiter->attempt;

	/* An open library keeps a laptop's GPU awake. Elsewhere it is not worth another start. */
	if (!waiter->has_released && (attempt->request.flags & ACCEL_REQUEST_OWNS_CONTEXT) &&
	    can_suspend(attempt)) {
		if (context_enter(attempt->context, error))
			return -1;
		context_release_sources(attempt->context);
		context_leave(attempt->context);
		waiter->has_released = true;
	}
	if (!waiter->has_slept)
		log_printf(logger_of(waiter), ACCEL_LOG_NOTICE,
			   "waiting for devices to become free");
	waiter->has_slept = true;
	clock_sleep(min_u64(period(waiter, 100, 20 * MILLISECOND, 500 * MILLISECOND),
			    waiter->deadline - min_u64(clock_now(), waiter->deadline)));
	return 0;
}

int wait_for_leases(struct attempt *attempt, uint64_t deadline, struct accel_error **error)
{
	struct waiter waiter = { .attempt = attempt, .began = clock_now(), .deadline = deadline };

	if (context_enter(attempt->context, error))
		return -1;
	attempt->opens_late = (attempt->request.flags & ACCEL_REQUEST_OWNS_CONTEXT) &&
			      takes_any_device(&attempt->request) &&
			      context_include_none(attempt->context);
	context_leave(attempt->context);
	if (attempt_find_eligible(attempt, error))
		return -1;
	waiter.listed_at = clock_now();
	while (clock_now() < deadline) {
		int result = survey(&waiter, error) ? -1 : 1;

		if (result > 0 && should_try(&waiter))
			result = try_now(&waiter, error);
		if (result <= 0)
			return result;
		if (!attempt_must_open(attempt) && sleep_a_little(&waiter, error))
			return -1;
	}
	return list_again(&waiter, error) ? -1 : attempt_lease(attempt, error);
}
