/* SPDX-License-Identifier: MIT */
/* Reading a topology. */
#pragma once

#include "topology/graph.h"

/* Of the context's latest inventory, if it has one. */
struct accel_topology *topology_of_latest(struct accel_context *context,
					  struct accel_error **error);
