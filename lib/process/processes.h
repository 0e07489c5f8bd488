/* SPDX-License-Identifier: MIT */
#pragma once

#include <accelctl/process.h>

#include "model/query.h"

/* As accel_processes_read(), but it asks only the query's devices. The others have a gap. */
struct accel_processes *processes_read_of(struct accel_context *context,
					  const struct accel_query *query,
					  struct accel_error **error);
