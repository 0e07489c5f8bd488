/* SPDX-License-Identifier: MIT */
/* What 'topo' and 'top' both ask of a topology. */
#pragma once

#include "cli.h"

/* Whether no interface of the same kind, network or RDMA, is nearer to the device. */
bool interface_is_nearest(const struct accel_topology *topology, const struct accel_device *device,
			  size_t interface);

/* Whether the PCIe path is known, but not whether a fabric also links the two devices. */
bool link_fabric_is_unknown(const struct accel_link *link);
