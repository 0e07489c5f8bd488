/* SPDX-License-Identifier: MIT */
#include "host/linux/vfio.h"

#include "util/text.h"

#define MAX_VIRTUAL_FUNCTIONS 256

/* Returns the group's number, or a negative error number. */
static int read_group(struct host *host, const char *device)
{
	char name[32];
	int result =
		host_link_name(host, path_of("%s/iommu_group", device).text, name, sizeof(name));

	if (result)
		return result;

	int group = text_numbered(name, "");

	return group < 0 ? -ERR_INVAL : group;
}

/*
 * A device's descriptor that came from its group is anonymous, so the group's file, which QEMU
 * keeps open, identifies it. With iommufd there is a file for the device alone.
 */
static int add_device_files(struct host *host, const char *device, int group,
			    struct name_list *device_files)
{
	struct name_list names;

	if (name_list_add(device_files, path_of("/dev/vfio/%d", group).text) ||
	    name_list_add(device_files, path_of("/dev/vfio/noiommu-%d", group).text))
		return -ERR_NOMEM;

	int result = host_list(host, path_of("%s/vfio-dev", device).text, "vfio", &names);

	for (size_t i = 0; !result && i < names.count; i++)
		result = name_list_add(device_files,
				       path_of("/dev/vfio/devices/%s", names.names[i]).text);
	name_list_free(&names);
	return result == -ERR_NOMEM ? result : 0;
}

int vfio_add_device_files(struct host *host, const char *device, struct name_list *device_files)
{
	int group = read_group(host, device);

	if (group < 0)
		return group == -ERR_NOMEM ? group : 0;
	return add_device_files(host, device, group, device_files);
}

int vfio_add_virtual_function_files(struct host *host, const char *device,
				    struct name_list *device_files)
{
	int result = 0;

	for (int i = 0; !result && i < MAX_VIRTUAL_FUNCTIONS; i++) {
		struct path function = path_of("%s/virtfn%d", device, i);
		int group = read_group(host, function.text);

		if (group < 0)
			return group == -ERR_NOMEM ? group : 0;
		result = add_device_files(host, function.text, group, device_files);
	}
	return result;
}
