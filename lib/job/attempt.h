/* SPDX-License-Identifier: MIT */
/* Picking among the available devices, and leasing the result. */
#pragma once

#include "core/core.h"
#include "job/claims.h"
#include "job/queue.h"

struct attempt {
	struct accel_context *context;
	struct leases *leases;
	struct accel_request request;
	struct queue queue;
	struct claims claims;

	/* The context opens a device only once it is available; until then it counts as eligible.
	 */
	bool opens_late;

	struct accel_choice *choice; /* once it is leased; the caller takes it */

	/* For the pick in progress. */
	bool has_surveyed, out_of_memory;
	struct name_list qualified;
};

void attempt_init(struct attempt *attempt, struct accel_context *context, struct leases *leases,
		  const struct accel_request *request);
void attempt_release(struct attempt *attempt);

/*
 * Makes the slots of the latest inventory, with no call to a driver. -1 with ACCEL_ERROR_UNMET if
 * the request could not be met even if every other job and process ended.
 */
int attempt_find_eligible(struct attempt *attempt, struct accel_error **error);

/* Reads the leases and the queue. False if memory ran out. */
bool attempt_survey(struct attempt *attempt);

/* Whether an available device has yet to be opened. */
bool attempt_must_open(const struct attempt *attempt);

/*
 * Each returns 0, or -1 with ACCEL_ERROR_UNMET if too few devices qualify and are available. A test
 * leases nothing, and makes fewer calls.
 */
int attempt_test(struct attempt *attempt, struct accel_error **error);
int attempt_lease(struct attempt *attempt, struct accel_error **error);

/* For a job that does not wait: it gets only what no waiting job claims. */
int attempt_lease_once(struct attempt *attempt, struct accel_error **error);
