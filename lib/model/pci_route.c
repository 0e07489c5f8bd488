/* SPDX-License-Identifier: MIT */
#include "model/pci_route.h"

#include <string.h>

enum accel_link_type pci_route_class(const struct pci_route *a, const struct pci_route *b,
				     bool one_node)
{
	bool nodes_known = a->numa_node >= 0 && b->numa_node >= 0;
	size_t shared = 0;

	while (shared < a->count && shared < b->count && !strcmp(a->hops[shared], b->hops[shared]))
		shared++;

	/* A switch is an upstream port, which they share, and one downstream port for each. */
	if (shared > 1 && a->count - shared <= 2 && b->count - shared <= 2)
		return ACCEL_LINK_PIX;
	if (shared > 1)
		return ACCEL_LINK_PXB;
	if (nodes_known && a->numa_node != b->numa_node && !shared)
		return ACCEL_LINK_SYS;
	if (shared)
		return ACCEL_LINK_PHB;
	if (a->count && b->count && (nodes_known || one_node))
		return ACCEL_LINK_NODE;
	return ACCEL_LINK_UNKNOWN;
}
