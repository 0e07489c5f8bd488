/* SPDX-License-Identifier: MIT */
/* How the devices of an inventory are wired to each other and to the network. */
#ifndef ACCELCTL_TOPOLOGY_H
#define ACCELCTL_TOPOLOGY_H

#include <accelctl/inventory.h>

enum accel_link_type {
	ACCEL_LINK_UNKNOWN,
	ACCEL_LINK_SELF,

	/* Paths over PCIe, from worst to best. */
	ACCEL_LINK_SYS,	 /* between NUMA nodes */
	ACCEL_LINK_NODE, /* between host bridges of one NUMA node */
	ACCEL_LINK_PHB,	 /* through one host bridge */
	ACCEL_LINK_PXB,	 /* through several switches */
	ACCEL_LINK_PIX,	 /* through one switch */

	/* Fabrics, direct or switched. */
	ACCEL_LINK_FABRIC, /* of no known make */
	ACCEL_LINK_NVLINK,
	ACCEL_LINK_XGMI,
	ACCEL_LINK_XE,
	ACCEL_LINK_NEURON,
};

struct accel_link;
struct accel_topology;

/*
 * The name in JSON ("nvlink", "pcie"), and the label with no count ("NV", "PIX"); NULL past the
 * last.
 */
ACCEL_API const char *accel_link_type_name(enum accel_link_type type);
ACCEL_API const char *accel_link_type_label(enum accel_link_type type);

/*
 * Looks at the machine afresh, and asks its drivers how the devices are linked. Like an inventory,
 * the result never changes and outlives its context. Devices passed to the functions below may come
 * from any inventory of that context, and a partition has its parent's links.
 */
ACCEL_API struct accel_topology *accel_topology_read(struct accel_context *context,
						     struct accel_error **error);
ACCEL_API void accel_topology_free(struct accel_topology *topology);

ACCEL_API const struct accel_inventory *
accel_topology_get_inventory(const struct accel_topology *topology);

/* Those of its inventory, then those met in asking for links. NULL past the end. */
ACCEL_API const struct accel_error *
accel_topology_get_problem(const struct accel_topology *topology, size_t index);

/* Never NULL. It belongs to the topology. */
ACCEL_API const struct accel_link *accel_topology_get_link(const struct accel_topology *topology,
							   const struct accel_device *from,
							   const struct accel_device *to);

/*
 * Whether any two devices have a link of this type, such as NVLink: 1, 0, or -1 if some could not
 * be asked.
 */
ACCEL_API int accel_topology_has_link_type(const struct accel_topology *topology,
					   enum accel_link_type type);

/* The best way: a fabric if there is one, else the path over PCIe. */
ACCEL_API enum accel_link_type accel_link_get_type(const struct accel_link *link);
ACCEL_API enum accel_link_type accel_link_get_pcie_path(const struct accel_link *link);

/* "NV12", "XGMI1", "PIX", "X" for a device and itself, "?" for unknown, and so on. */
ACCEL_API const char *accel_link_get_label(const struct accel_link *link);

/* How many fabric links: 0 if there is none, and -1 if the fabric could not be asked. */
ACCEL_API int accel_link_get_count(const struct accel_link *link);

/* Whether they lead through a fabric's switch. */
ACCEL_API bool accel_link_is_switched(const struct accel_link *link);

/* In bytes a second, one way and over all its links; -1 if unknown. */
ACCEL_API int64_t accel_link_get_bandwidth(const struct accel_link *link);

/*
 * Whether the first device can reach the second's memory: 1 or 0 if a driver has said so, else -1.
 */
ACCEL_API int accel_link_get_peer_access(const struct accel_link *link);

/*
 * What picking goes by: 10 for SYS up to 50 for PIX, 100 for each fabric link, and 0 for unknown.
 */
ACCEL_API int accel_link_get_score(const struct accel_link *link);

/* The machine's physical network and RDMA interfaces. NULL past the end. */
ACCEL_API const char *accel_topology_get_interface(const struct accel_topology *topology,
						   size_t index);
ACCEL_API bool accel_topology_interface_is_rdma(const struct accel_topology *topology,
						size_t index);

/* The PCIe path from a device to the interface of this index. */
ACCEL_API enum accel_link_type
accel_topology_get_interface_path(const struct accel_topology *topology,
				  const struct accel_device *device, size_t index);

/*
 * The way down to a device, or to an interface: its host bridge ("pci0000:17"), then the addresses
 * of the bridges below that. NULL past the end, and at once where sysfs does not tell.
 */
ACCEL_API const char *accel_topology_get_bridge(const struct accel_topology *topology,
						const struct accel_device *device, size_t depth);
ACCEL_API const char *accel_topology_get_interface_bridge(const struct accel_topology *topology,
							  size_t index, size_t depth);
ACCEL_API int accel_topology_get_interface_numa_node(const struct accel_topology *topology,
						     size_t index);

#endif
