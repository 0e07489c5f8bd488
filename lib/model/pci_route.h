/* SPDX-License-Identifier: MIT */
/* Where a device is in the PCI tree, and so how far it is from another. */
#pragma once

#include <accelctl/topology.h>

#include "util/base.h"

#define MAX_HOPS 24

struct pci_route {
	char hops[MAX_HOPS][20]; /* the host bridge, the bridges, and last the device */
	size_t count;		 /* 0 if it is not on PCI, or that is not known */
	int numa_node;
};

/* A machine of one NUMA node need not say which node a device is on. */
enum accel_link_type pci_route_class(const struct pci_route *a, const struct pci_route *b,
				     bool one_node);

/* The host bridge, then each bridge below it; NULL past the last. */
static inline const char *pci_route_bridge(const struct pci_route *route, size_t depth)
{
	return route->count && depth < route->count - 1 ? route->hops[depth] : NULL;
}
