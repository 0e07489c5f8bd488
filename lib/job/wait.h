/* SPDX-License-Identifier: MIT */
/* Waiting in the queue, with no call to a driver until the request may be met. */
#pragma once

#include "job/attempt.h"

/* As attempt_lease(), but it fails for other jobs or processes only at the deadline. */
int wait_for_leases(struct attempt *attempt, uint64_t deadline, struct accel_error **error);
