/* SPDX-License-Identifier: MIT */
/* The processes that have a device's files open. */
#include <string.h>

#include "host/record.h"
#include "process/process_scan.h"
#include "util/error_numbers.h"
#include "util/text.h"

static bool lists_file(const struct accel_device *device, const char *path, bool or_control_file)
{
	for (size_t i = 0; i < device->lists.count; i++) {
		const struct attribute *item = &device->lists.items[i];

		if ((item->key == ATTR_DEVICE_FILE ||
		     (or_control_file && item->key == ATTR_CONTROL_FILE)) &&
		    text_equal(item->text, path))
			return true;
	}
	return false;
}

bool device_has_file(const struct accel_device *device, const char *path, bool or_control_file)
{
	for (size_t i = 0; i < device->partition_count; i++)
		if (lists_file(device->partitions[i], path, or_control_file))
			return true;
	return lists_file(device, path, or_control_file);
}

static bool add_file(struct name_list *files, const char *path)
{
	return name_list_has(files, path) || !name_list_add(files, path);
}

static bool add_files(struct name_list *files, const struct accel_device *device)
{
	bool stored = true;

	for (size_t i = 0; accel_device_get_node(device, i); i++)
		stored &= add_file(files, accel_device_get_node(device, i));
	for (size_t i = 0; accel_device_get_control_node(device, i); i++)
		stored &= add_file(files, accel_device_get_control_node(device, i));
	return stored;
}

/* Those by which a virtual machine has the device or a share of it. The caller frees them. */
static struct name_list list_guest_files(struct process_scan *scan,
					 const struct accel_device *device)
{
	const struct bus_device *on_bus = context_bus_device(scan->context, device);
	struct name_list files = { 0 };

	if (on_bus && *on_bus->driver && accel_device_get_iommu_group(device) >= 0)
		scan->failed |= !scan->system->add_guest_files(scan->host, on_bus, &files);
	return files;
}

static bool add_guest_files(struct process_scan *scan, struct name_list *files,
			    const struct accel_device *device)
{
	struct name_list own = list_guest_files(scan, device);
	bool stored = true;

	for (size_t i = 0; i < own.count; i++)
		stored &= add_file(files, own.names[i]);

	/* Nothing can use a device on pci-stub. Xen's guests, on pciback, are no processes. */
	scan->devices[device->index].holder_visible =
		device->state == ACCEL_STATE_PASSTHROUGH &&
		(own.count || text_equal(accel_device_get_driver(device), "pci-stub"));
	name_list_free(&own);
	return stored;
}

void scan_choose_files(struct process_scan *scan)
{
	const struct accel_inventory *inventory = scan->list->inventory;
	struct process_cache *cache = scan->cache;
	struct name_list files = { 0 };
	bool stored = true;

	for (const char *const *file = scan->system->shared_device_files; *file; file++)
		stored &= add_file(&files, *file);
	for (size_t i = 0; i < inventory->device_count; i++) {
		stored &= add_files(&files, inventory->devices[i]);
		stored &= add_guest_files(scan, &files, inventory->devices[i]);
		for (size_t k = 0; k < inventory->devices[i]->partition_count; k++)
			stored &= add_files(&files, inventory->devices[i]->partitions[k]);
	}
	scan->failed |= !stored;

	bool same = files.count == cache->files.count;

	for (size_t i = 0; same && i < files.count; i++)
		same = text_equal(files.names[i], cache->files.names[i]);
	if (!same)
		holder_cache_forget(&cache->holders);
	name_list_free(&cache->files);
	cache->files = files;
}

/* The one partition that has the device file, else the whole device; NULL for a control file. */
static const struct accel_device *find_owner(const struct accel_inventory *inventory,
					     const char *path)
{
	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct accel_device *device = inventory->devices[i], *owner = device;
		size_t owners = 0;

		for (size_t k = 0; k < device->partition_count; k++)
			if (lists_file(device->partitions[k], path, false))
				owner = owners++ ? device : device->partitions[k];
		if (owners || lists_file(device, path, false))
			return owner;
	}
	return NULL;
}

/* A process's descriptors are adjacent. */
static bool also_holds(const struct process_scan *scan, const struct open_fds *open_fds,
		       size_t index, const char *path)
{
	int pid = open_fds->items[index].pid;

	while (index && open_fds->items[index - 1].pid == pid)
		index--;
	for (; index < open_fds->count && open_fds->items[index].pid == pid; index++)
		if (text_equal(scan->cache->files.names[open_fds->items[index].file], path))
			return true;
	return false;
}

static void add_descriptor(struct process_scan *scan, const struct open_fd *open_fd,
			   const struct process_usage *usage)
{
	struct descriptor *items =
		array_make_room(scan->descriptors, scan->descriptor_count, sizeof(*items));

	scan->failed |= !items;
	if (!items)
		return;
	scan->descriptors = items;
	items[scan->descriptor_count++] = (struct descriptor){
		.id = { .pid = open_fd->pid, .fd = open_fd->fd },
		.usage = (size_t)(usage - scan->usages),
		.client = SIZE_MAX,
	};
}

/* NULL if the process is to be left out, or memory ran out. */
static struct process_usage *usage_of_holder(struct process_scan *scan,
					     const struct accel_device *device, int pid)
{
	if (scan->devices[device_whole(device)->index].complete || scan_is_worker(scan, pid))
		return NULL;

	const struct process_identity *identity = scan_identify(scan, pid);

	return identity ? scan_usage(scan, device, pid, identity) : NULL;
}

static void take_open_fd(struct process_scan *scan, const struct open_fds *open_fds, size_t index)
{
	const struct open_fd *open_fd = &open_fds->items[index];
	const char *path = scan->cache->files.names[open_fd->file];
	const struct accel_device *device = find_owner(scan->list->inventory, path);
	struct process_usage *usage = device ? usage_of_holder(scan, device, open_fd->pid) : NULL;
	struct device_file_role role = scan->system->device_file_role(path);

	if (!usage)
		return;
	if (role.has_client)
		add_descriptor(scan, open_fd, usage);
	if (role.queue_file)
		usage->holds_queue_file =
			device_has_file(device_whole(device), role.queue_file, true) &&
			also_holds(scan, open_fds, index, role.queue_file);
	if (role.computes ||
	    (role.compute_file && also_holds(scan, open_fds, index, role.compute_file)))
		usage->process.computes = true;
}

/* Devices can share an IOMMU group, and then its holder has them all. */
static void take_guest_open_fds(struct process_scan *scan, const struct open_fds *open_fds,
				const struct accel_device *device)
{
	struct name_list own = list_guest_files(scan, device);

	for (size_t i = 0; own.count && i < open_fds->count; i++) {
		const struct open_fd *open_fd = &open_fds->items[i];

		if (!name_list_has(&own, scan->cache->files.names[open_fd->file]))
			continue;

		struct process_usage *usage = usage_of_holder(scan, device, open_fd->pid);

		if (usage)
			usage->process.computes = true;
	}
	name_list_free(&own);
}

static const char *report_failure(struct process_scan *scan, int result)
{
	if (result == -ERR_NOENT || result == NOT_RECORDED)
		return "this description of the machine holds no processes";

	const char *directory = scan->system->process_directory;
	struct strbuf message = strfmt("cannot search %s: %s", directory, errno_text(-result).text);
	struct problem problem = { .code = ACCEL_ERROR_SYSTEM,
				   .native_code = -result,
				   .operation = directory,
				   .message = message.text };

	scan->failed |=
		result == -ERR_NOMEM || !error_list_add(&scan->list->problems, &problem,
							source_of_kind(SOURCE_KERNEL), NULL);
	return "the list of processes could not be read";
}

const char *scan_find_holders(struct process_scan *scan)
{
	const struct accel_inventory *inventory = scan->list->inventory;
	struct open_fds open_fds = { 0 };
	int result = host_find_holders(scan->host, &scan->cache->holders, &scan->cache->files,
				       &open_fds);

	for (size_t i = 0; i < open_fds.count; i++)
		take_open_fd(scan, &open_fds, i);
	for (size_t i = 0; open_fds.count && i < inventory->device_count; i++)
		take_guest_open_fds(scan, &open_fds, inventory->devices[i]);
	free(open_fds.items);
	if (result)
		return report_failure(scan, result);
	if (open_fds.some_denied)
		return "looking into other users' processes needs root or CAP_SYS_PTRACE";
	return scan->nested ? "processes outside this PID namespace cannot be seen" : NULL;
}
