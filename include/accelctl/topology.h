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

#endif
