/* SPDX-License-Identifier: MIT */
#include "topology/interfaces.h"

#include <string.h>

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

static bool add_listed(void *data, const char *name, bool is_rdma, const struct pci_route *route)
{
	struct accel_topology *topology = data;

	if (topology->interface_count == MAX_INTERFACES)
		return true;

	struct interface *interface = add_interface(topology, name);

	if (!interface)
		return false;
	interface->route = *route;
	interface->is_rdma = is_rdma;
	for (size_t device = 0; device < topology->inventory->device_count; device++)
		interface->paths[device] = (uint8_t)pci_route_class(&topology->routes[device],
								    route, topology->one_node);
	return true;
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

bool topology_find_interfaces(struct accel_topology *topology, const struct accel_context *context)
{
	bool stored = context_system(context)->list_interfaces(context_host(context), add_listed,
							       topology);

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
