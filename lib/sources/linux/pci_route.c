/* SPDX-License-Identifier: MIT */
#include "sources/linux/pci_route.h"

#include <string.h>

#include "model/pci_address.h"
#include "util/text.h"

static bool is_host_bridge(const char *name)
{
	const char *at = text_after(name, "pci");
	uint64_t number;

	return at && text_scan_u64(&at, 16, &number) && *at == ':';
}

void pci_route_read(struct host *host, const char *link, struct pci_route *route)
{
	struct path target;

	*route = (struct pci_route){ .numa_node = -1 };
	if (host_link(host, link, &target))
		return;
	for (char *rest, *name = strtok_r(target.text, "/", &rest); name;
	     name = strtok_r(NULL, "/", &rest)) {
		/* A function with a host bridge below it, as Intel's VMD, is no switch. */
		if (route->count > 1 && is_host_bridge(name))
			route->count--;
		if (route->count ? pci_address_parse(name) == PCI_ADDRESS_NONE
				 : !is_host_bridge(name))
			continue;
		if (route->count == MAX_HOPS) {
			route->count = 0;
			return;
		}
		text_copy(route->hops[route->count++], sizeof(route->hops[0]), name);
	}
	if (route->count < 2)
		route->count = 0;
}

enum accel_link_type pci_route_class(const struct pci_route *a, const struct pci_route *b,
				     bool one_node)
{
	bool nodes_known = a->numa_node >= 0 && b->numa_node >= 0;
	size_t shared = 0;

	while (shared < a->count && shared < b->count && !strcmp(a->hops[shared], b->hops[shared]))
		shared++;

	/* A switch is an upstream port, which they share, and one downstream port for each. */
	if (shared > 1)
		return a->count - shared <= 2 && b->count - shared <= 2 ? ACCEL_LINK_PIX
									: ACCEL_LINK_PXB;
	if (nodes_known && a->numa_node != b->numa_node && !shared)
		return ACCEL_LINK_SYS;
	if (shared)
		return ACCEL_LINK_PHB;
	return a->count && b->count && (nodes_known || one_node) ? ACCEL_LINK_NODE
								 : ACCEL_LINK_UNKNOWN;
}
