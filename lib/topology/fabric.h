/* SPDX-License-Identifier: MIT */
/* NVLink, XGMI and other links between devices. */
#pragma once

#include "topology/graph.h"

/* The caller holds the context's lock. False if memory ran out. */
bool topology_find_fabrics(struct accel_topology *topology, struct accel_context *context,
			   bool with_peer_access);
