/* SPDX-License-Identifier: MIT */
#include "sources/linux/topology.h"

#include <string.h>

#include "model/pci_address.h"
#include "sources/linux/bus/paths.h"
#include "util/error_numbers.h"
#include "util/text.h"

#define MAX_LANES 32

static bool is_host_bridge(const char *name)
{
	const char *at = text_after(name, "pci");
	uint64_t number;

	return at && text_scan_u64(&at, 16, &number) && *at == ':';
}

/* From a link in sysfs that leads to the device, or to something below it. */
static void follow_link(struct host *host, const char *link, struct pci_route *route)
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

void linux_read_route(struct host *host, int64_t address, struct pci_route *route)
{
	follow_link(host, pci_directory(host, address).path.text, route);
}

static struct directory hop_directory(struct host *host, const char *hop)
{
	return (struct directory){ .host = host, .path = path_of(PCI_DEVICES "/%s", hop) };
}

static bool is_emulated_port(const struct directory *port)
{
	/* QEMU, VMware, Microsoft, Google, and Amazon, whose own ports look the same. */
	static const int vendors[] = { 0x1b36, 0x15ad, 0x1414, 0x1ae0, 0x1d0f };
	int64_t vendor = sysfs_number(port, "vendor", 16, 0xffff);

	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		if (vendors[i] == vendor)
			return true;
	return false;
}

int linux_port_lanes(struct host *host, int64_t address, int min_lanes)
{
	struct pci_route route;

	/* The first hop is the host bridge, and the last the device. */
	linux_read_route(host, address, &route);
	if (route.count < 3)
		return -1;

	struct directory port = hop_directory(host, route.hops[route.count - 2]);
	int64_t lanes = sysfs_number(&port, "max_link_width", 10, MAX_LANES);

	if (lanes < min_lanes || is_emulated_port(&port))
		return -1;
	return (int)lanes;
}

bool linux_has_one_numa_node(struct host *host)
{
	struct name_list nodes;
	int result = host_list(host, "/sys/devices/system/node", "node", &nodes);
	size_t count = nodes.count;

	name_list_free(&nodes);

	/* A kernel that was built without NUMA has no such directory. */
	if (result == -ERR_NOENT)
		return host_exists(host, "/sys/devices/system/cpu");
	return !result && count <= 1;
}

/* Virtual interfaces, such as bridges and veth pairs, have no PCI address. */
static bool list_class(struct host *host, const char *class, bool is_rdma, interface_fn *add,
		       void *data)
{
	struct name_list list;
	bool stored = host_list(host, class, "", &list) != -ERR_NOMEM;

	for (size_t i = 0; stored && i < list.count; i++) {
		struct pci_route route;

		follow_link(host, path_of("%s/%s", class, list.names[i]).text, &route);
		if (!route.count)
			continue;

		struct directory function = hop_directory(host, route.hops[route.count - 1]);

		route.numa_node = (int)sysfs_number(&function, "numa_node", 10, UINT16_MAX);
		stored = add(data, list.names[i], is_rdma, &route);
	}
	name_list_free(&list);
	return stored;
}

bool linux_list_interfaces(struct host *host, interface_fn *add, void *data)
{
	return list_class(host, "/sys/class/net", false, add, data) &&
	       list_class(host, "/sys/class/infiniband", true, add, data);
}
