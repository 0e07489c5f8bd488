/* SPDX-License-Identifier: MIT */
/* Where a device hangs in the PCI tree, and so how far it is from another. */
#pragma once

#include <accelctl/topology.h>

#include "host/host.h"

#define MAX_HOPS 24

struct pci_route {
	char hops[MAX_HOPS][20]; /* the host bridge, the bridges, and last the device */
	size_t count;		 /* 0 if it is not on PCI, or sysfs does not tell */
	int numa_node;
};

/* From a link in sysfs that leads to the device, or to something below it. */
void pci_route_read(struct host *host, const char *link, struct pci_route *route);

/* A machine of one NUMA node need not say which node a device is on. */
enum accel_link_type pci_route_class(const struct pci_route *a, const struct pci_route *b,
				     bool one_node);

/* The host bridge, then each bridge below it; NULL past the last. */
static inline const char *pci_route_bridge(const struct pci_route *route, size_t depth)
{
	return route->count && depth < route->count - 1 ? route->hops[depth] : NULL;
}
