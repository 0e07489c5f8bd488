/* SPDX-License-Identifier: MIT */
#include "sources/linux/locality.h"

#define MAX_NUMA_NODE 65535

void emit_cpus(struct sink *sink, const struct cpuset *cpus)
{
	struct buffer list = { 0 };

	cpuset_format(cpus, &list);
	if (list.failed)
		emit_no_memory(sink);
	else
		emit_text(sink, ATTR_CPUS, list.data);
	buffer_release(&list);
}

static bool read_cpus(const struct directory *device, const char *name,
		      bool (*parse)(struct cpuset *, const char *), struct cpuset *cpus)
{
	/* These two may pass a page: every other one of 4,096 CPUs takes 10 KB as a list. */
	char buffer[20480];
	const char *text = sysfs_text(device, name, buffer, sizeof(buffer));

	if (text && parse(cpus, text))
		return true;
	if (text)
		sysfs_report_bad_data(device->sink, directory_path(device, name).text, text);
	return false;
}

void locality_describe(const struct directory *device)
{
	struct cpuset cpus;

	emit_number(device->sink, ATTR_NUMA_NODE,
		    sysfs_number(device, "numa_node", 10, MAX_NUMA_NODE));
	if (read_cpus(device, "local_cpulist", cpuset_parse_list, &cpus) ||
	    read_cpus(device, "local_cpus", cpuset_parse_mask, &cpus))
		emit_cpus(device->sink, &cpus);
}
