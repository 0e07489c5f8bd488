/* SPDX-License-Identifier: MIT */
#include "links.h"

bool interface_is_nearest(const struct accel_topology *topology, const struct accel_device *device,
			  size_t interface)
{
	enum accel_link_type path = accel_topology_get_interface_path(topology, device, interface);

	for (size_t i = 0; accel_topology_get_interface(topology, i); i++)
		if (accel_topology_interface_is_rdma(topology, i) ==
			    accel_topology_interface_is_rdma(topology, interface) &&
		    accel_topology_get_interface_path(topology, device, i) > path)
			return false;
	return path != ACCEL_LINK_UNKNOWN;
}

bool link_fabric_is_unknown(const struct accel_link *link)
{
	return accel_link_get_count(link) < 0 && accel_link_get_type(link) != ACCEL_LINK_UNKNOWN;
}
