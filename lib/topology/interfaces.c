/* SPDX-License-Identifier: MIT */
#include "topology/interfaces.h"

#include <string.h>

#include "sources/linux/sysfs.h"
#include "util/error_numbers.h"
#include "util/text.h"

#define MAX_INTERFACES 1024

static struct interface *add_interface(struct accel_topology *topology, const char *name)
{
	struct interface *all =
		array_make_room(topology->interfaces, topology->interface_count, sizeof(*all));

	if (!all)
		return NULL;
	topology->interfaces = all;

	struct interface *added = &all[topology->interface_count++];

	*added = (struct interface){ .name = strdup(name),
				     .route.numa_node = -1,
				     .paths = calloc(topology->inventory->device_count + 1, 1) };
	if (!added->name || !added->paths)
		return NULL;
	text_make_printable(added->name);
	return added;
}

/* Virtual interfaces, such as bridges and veth pairs, have no PCI address. */
static bool add_class(struct accel_topology *topology, struct host *host, const char *class,
		      bool is_rdma)
{
	struct name_list list;
	bool stored = host_list(host, class, "", &list) != -ERR_NOMEM;

	for (size_t i = 0; stored && i < list.count && topology->interface_count < MAX_INTERFACES;
	     i++) {
		struct pci_route route;

		pci_route_read(host, path_of("%s/%s", class, list.names[i]).text, &route);
		if (!route.count)
			continue;

		struct directory function = { .host = host,
					      .path = path_of("/sys/bus/pci/devices/%s",
							      route.hops[route.count - 1]) };
		struct interface *interface = add_interface(topology, list.names[i]);

		stored = interface;
		if (!stored)
			break;
		route.numa_node = (int)sysfs_number(&function, "numa_node", 10, UINT16_MAX);
		interface->route = route;
		interface->is_rdma = is_rdma;
		for (size_t device = 0; device < topology->inventory->device_count; device++)
			interface->paths[device] = (uint8_t)pci_route_class(
				&topology->routes[device], &route, topology->one_node);
	}
	name_list_free(&list);
	return stored;
}

/* nvidia-smi's matrix shows RDMA devices only. */
static bool add_reported(struct accel_topology *topology, const struct accel_device *device,
			 const struct attribute *fact)
{
	struct interface *interface = NULL;

	if (fact->key != ATTR_INTERFACE || !fact->text || fact->number < 0 ||
	    fact->number > ACCEL_LINK_PIX)
		return true;
	for (size_t i = 0; i < topology->interface_count; i++)
		if (text_equal(topology->interfaces[i].name, fact->text))
			interface = &topology->interfaces[i];
	if (!interface && topology->interface_count == MAX_INTERFACES)
		return true;
	if (!interface)
		interface = add_interface(topology, fact->text);
	if (interface) {
		interface->is_rdma = true;
		interface->paths[device->index] = (uint8_t)fact->number;
	}
	return interface;
}

bool topology_find_interfaces(struct accel_topology *topology, struct host *host)
{
	bool stored = add_class(topology, host, "/sys/class/net", false) &&
		      add_class(topology, host, "/sys/class/infiniband", true);

	for (size_t i = 0; i < topology->inventory->device_count; i++) {
		const struct accel_device *device = topology->inventory->devices[i];

		for (size_t fact = 0; stored && fact < device->lists.count; fact++)
			stored = add_reported(topology, device, &device->lists.items[fact]);
	}
	return stored;
}

const char *accel_topology_get_interface(const struct accel_topology *topology, size_t index)
{
	return index < topology->interface_count ? topology->interfaces[index].name : NULL;
}

bool accel_topology_interface_is_rdma(const struct accel_topology *topology, size_t index)
{
	return index < topology->interface_count && topology->interfaces[index].is_rdma;
}

enum accel_link_type accel_topology_get_interface_path(const struct accel_topology *topology,
						       const struct accel_device *device,
						       size_t index)
{
	device = inventory_find_same(topology->inventory, device_whole(device));
	if (!device || index >= topology->interface_count)
		return ACCEL_LINK_UNKNOWN;
	return topology->interfaces[index].paths[device->index];
}

const char *accel_topology_get_interface_bridge(const struct accel_topology *topology, size_t index,
						size_t depth)
{
	if (index >= topology->interface_count)
		return NULL;
	return pci_route_bridge(&topology->interfaces[index].route, depth);
}

int accel_topology_get_interface_numa_node(const struct accel_topology *topology, size_t index)
{
	return index < topology->interface_count ? topology->interfaces[index].route.numa_node : -1;
}
