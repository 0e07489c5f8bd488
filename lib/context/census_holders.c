/* SPDX-License-Identifier: MIT */
/* The processes that hold a device's nodes. */
#include <string.h>

#include "context/census.h"
#include "host/record.h"
#include "host/vfio.h"
#include "model/text.h"

#define KFD_NODE "/dev/kfd"
#define CUDA_NODE "/dev/nvidia-uvm"

static bool lists_node(const struct accel_device *device, const char *node, bool or_control_node)
{
	for (size_t i = 0; i < device->lists.count; i++) {
		const struct attribute *item = &device->lists.items[i];

		if ((item->key == ATTR_NODE ||
		     (or_control_node && item->key == ATTR_CONTROL_NODE)) &&
		    text_equal(item->text, node))
			return true;
	}
	return false;
}

bool device_has_node(const struct accel_device *device, const char *node, bool or_control_node)
{
	for (size_t i = 0; i < device->partition_count; i++)
		if (lists_node(device->partitions[i], node, or_control_node))
			return true;
	return lists_node(device, node, or_control_node);
}

static bool add_node(struct name_list *nodes, const char *node)
{
	return name_list_has(nodes, node) || !name_list_add(nodes, node);
}

static bool add_nodes(struct name_list *nodes, const struct accel_device *device)
{
	bool stored = true;

	for (size_t i = 0; accel_device_get_node(device, i); i++)
		stored &= add_node(nodes, accel_device_get_node(device, i));
	for (size_t i = 0; accel_device_get_control_node(device, i); i++)
		stored &= add_node(nodes, accel_device_get_control_node(device, i));
	return stored;
}

/* Those by which a virtual machine has the device or a share of it. The caller frees them. */
static struct name_list list_vfio_nodes(struct census *census, const struct accel_device *device)
{
	const struct accel_context *context = census->context;
	const char *driver = accel_device_get_driver(device);
	size_t slot = (size_t)device->slot[ORIGIN_BUS];
	struct name_list nodes = { 0 };

	if (!driver || slot >= context->bus_count || accel_device_get_iommu_group(device) < 0)
		return nodes;

	struct path directory = bus_device_path(&context->bus[slot]);

	if (strstr(driver, "vfio"))
		census->failed |= vfio_add_nodes(context->host, directory.text, &nodes) != 0;
	census->failed |=
		vfio_add_virtual_function_nodes(context->host, directory.text, &nodes) != 0;
	return nodes;
}

static bool add_vfio_nodes(struct census *census, struct name_list *nodes,
			   const struct accel_device *device)
{
	struct name_list own = list_vfio_nodes(census, device);
	bool stored = true;

	for (size_t i = 0; i < own.count; i++)
		stored &= add_node(nodes, own.names[i]);

	/* Nothing can use a device on pci-stub. Xen's guests, on pciback, are no processes. */
	census->devices[device->index].holder_visible =
		device->state == ACCEL_STATE_PASSTHROUGH &&
		(own.count || text_equal(accel_device_get_driver(device), "pci-stub"));
	name_list_free(&own);
	return stored;
}

void census_choose_nodes(struct census *census)
{
	const struct accel_inventory *inventory = census->list->inventory;
	struct census_memory *memory = census->memory;
	struct name_list nodes = { 0 };
	bool stored = add_node(&nodes, CUDA_NODE);

	for (size_t i = 0; i < inventory->device_count; i++) {
		stored &= add_nodes(&nodes, inventory->devices[i]);
		stored &= add_vfio_nodes(census, &nodes, inventory->devices[i]);
		for (size_t k = 0; k < inventory->devices[i]->partition_count; k++)
			stored &= add_nodes(&nodes, inventory->devices[i]->partitions[k]);
	}
	census->failed |= !stored;

	bool same = nodes.count == memory->nodes.count;

	for (size_t i = 0; same && i < nodes.count; i++)
		same = text_equal(nodes.names[i], memory->nodes.names[i]);
	if (!same)
		holder_cache_forget(&memory->holders);
	name_list_free(&memory->nodes);
	memory->nodes = nodes;
}

/* The one partition that has the node, else the whole device; NULL for a control node. */
static const struct accel_device *find_owner(const struct accel_inventory *inventory,
					     const char *node)
{
	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct accel_device *device = inventory->devices[i], *owner = device;
		size_t owners = 0;

		for (size_t k = 0; k < device->partition_count; k++)
			if (lists_node(device->partitions[k], node, false))
				owner = owners++ ? device : device->partitions[k];
		if (owners || lists_node(device, node, false))
			return owner;
	}
	return NULL;
}

/* A process's holdings lie together. */
static bool also_holds(const struct census *census, const struct holdings *holdings, size_t index,
		       const char *node)
{
	int pid = holdings->items[index].pid;

	while (index && holdings->items[index - 1].pid == pid)
		index--;
	for (; index < holdings->count && holdings->items[index].pid == pid; index++)
		if (text_equal(census->memory->nodes.names[holdings->items[index].node], node))
			return true;
	return false;
}

static void add_descriptor(struct census *census, const struct holding *holding,
			   const struct use *use)
{
	struct descriptor *items =
		array_make_room(census->descriptors, census->descriptor_count, sizeof(*items));

	census->failed |= !items;
	if (!items)
		return;
	census->descriptors = items;
	items[census->descriptor_count++] =
		(struct descriptor){ descriptor_number(holding->pid, holding->fd),
				     (size_t)(use - census->uses), SIZE_MAX };
}

/* NULL if the process is to be left out, or memory ran out. */
static struct use *use_of_holder(struct census *census, const struct accel_device *device, int pid)
{
	if (census->devices[device_whole(device)->index].all_told || census_is_worker(census, pid))
		return NULL;

	const struct process_identity *identity = census_identify(census, pid);

	return identity ? census_use(census, device, pid, identity) : NULL;
}

static void take_holding(struct census *census, const struct holdings *holdings, size_t index)
{
	const struct holding *holding = &holdings->items[index];
	const char *node = census->memory->nodes.names[holding->node];
	const struct accel_device *device = find_owner(census->list->inventory, node);
	struct use *use = device ? use_of_holder(census, device, holding->pid) : NULL;
	bool is_drm = text_after(node, "/dev/dri/");

	if (!use)
		return;
	if (is_drm || text_after(node, "/dev/accel/"))
		add_descriptor(census, holding, use);

	/* Other nodes have no use but computing, apart from Gaudi's for monitors. */
	if (is_drm)
		use->holds_kfd = device_has_node(device_whole(device), KFD_NODE, true) &&
				 also_holds(census, holdings, index, KFD_NODE);
	else if (text_after(node, "/dev/nvidia"))
		use->process.computes |= also_holds(census, holdings, index, CUDA_NODE);
	else
		use->process.computes |= !strstr(node, "control");
}

/* Devices can share an IOMMU group, and then its holder has them all. */
static void take_vfio_holdings(struct census *census, const struct holdings *holdings,
			       const struct accel_device *device)
{
	struct name_list own = list_vfio_nodes(census, device);

	for (size_t i = 0; own.count && i < holdings->count; i++) {
		const struct holding *holding = &holdings->items[i];

		if (!name_list_has(&own, census->memory->nodes.names[holding->node]))
			continue;

		struct use *use = use_of_holder(census, device, holding->pid);

		if (use)
			use->process.computes = true;
	}
	name_list_free(&own);
}

static const char *report_failure(struct census *census, int result)
{
	if (result == -ENOENT || result == NOT_RECORDED)
		return "this description of the machine holds no processes";

	struct phrase message = phrase_of("cannot search /proc: %s", errno_text(-result).text);

	census->failed |=
		result == -ENOMEM || !error_list_add(&census->list->problems,
						     &(struct problem){ ACCEL_ERROR_SYSTEM, -result,
									"/proc", message.text },
						     ORIGIN_DRIVERS, NULL);
	return "/proc could not be searched";
}

const char *census_find_holders(struct census *census)
{
	const struct accel_inventory *inventory = census->list->inventory;
	struct holdings holdings = { 0 };
	int result = host_find_holders(census->context->host, &census->memory->holders,
				       &census->memory->nodes, &holdings);

	for (size_t i = 0; i < holdings.count; i++)
		take_holding(census, &holdings, i);
	for (size_t i = 0; holdings.count && i < inventory->device_count; i++)
		take_vfio_holdings(census, &holdings, inventory->devices[i]);
	free(holdings.items);
	if (result)
		return report_failure(census, result);
	if (holdings.some_denied)
		return "looking into other users' processes needs root or CAP_SYS_PTRACE";
	return census->nested ? "processes outside this PID namespace cannot be seen" : NULL;
}
