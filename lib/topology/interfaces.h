/* SPDX-License-Identifier: MIT */
/* Network and RDMA interfaces, and how far each is from each device. */
#pragma once

#include "topology/graph.h"

/* The caller holds the context's lock. False if memory ran out. */
bool topology_find_interfaces(struct accel_topology *topology, const struct accel_context *context);
