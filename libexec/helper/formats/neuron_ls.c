/* SPDX-License-Identifier: MIT */
/* "neuron-ls -j". */
#include <stdio.h>

#include "json_tools.h"
#include "model/link.h"
#include "sources/catalog.h"
#include "sources/linux/locality.h"
#include "util/text.h"

/* Only the type of the instance, which newer releases give, identifies the product. */
static void emit_product(const char *instance_type, struct sink *sink)
{
	static const int device_ids[] = { 0x7064, 0x7164, 0x7264, 0x7364 };

	for (size_t i = 0; instance_type && i < ARRAY_SIZE(device_ids); i++) {
		const struct pci_ids ids = { .class_id = CLASS_ACCELERATOR,
					     .vendor = VENDOR_AWS,
					     .device = device_ids[i] };
		const struct product *product = catalog_product(&ids, -1);

		if (product && text_after(instance_type, product->architecture)) {
			emit_text(sink, ATTR_NAME, product->name);
			emit_text(sink, ATTR_ARCHITECTURE, product->architecture);
		}
	}
}

/* In a ring of two, the one neighbour is there twice. */
static void emit_neighbours(const json_t *list, int64_t self, struct sink *sink)
{
	int counts[MAX_DEVICES] = { 0 };

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);
		double unit = json_is_number(item) ? json_number_value(item) : -1;

		if (unit >= 0 && unit < MAX_DEVICES && counts[(int)unit] < MAX_LINKS)
			counts[(int)unit]++;
	}
	for (int unit = 0; unit < MAX_DEVICES; unit++) {
		char far_end[32];

		if (!counts[unit] || unit == self)
			continue;
		snprintf(far_end, sizeof(far_end), "minor:%d", unit);
		emit_link(sink, far_end,
			  (struct link){
				  .type = ACCEL_LINK_NEURON, .count = counts[unit], .p2p = -1 });
	}
}

static bool emit_processes(struct reader *reader, const json_t *entries, struct sink *sink)
{
	struct process_list list = { .scope = json_is_array(entries) ? PROCESSES_ALL
								     : PROCESSES_UNKNOWN };
	bool ok = true;

	for (size_t i = 0; ok && i < json_array_size(entries); i++)
		ok = take_process(reader, &list, json_array_get(entries, i), "command", -1);
	ok = ok && process_list_emit(&list, reader, sink);
	process_list_release(&list);
	return ok;
}

bool neuron_ls_read(struct reader *reader, const json_t *document, const json_t *entries)
{
	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);
		struct sink *sink = begin_device(reader, "aws", ACCEL_KIND_ACCELERATOR);
		int64_t unit = member_number(entry, "neuron_device", INT32_MAX);
		const char *affinity = member_text(entry, "cpu_affinity");
		struct readings readings = { 0 };
		struct cpuset cpus;

		emit_number(sink, ATTR_PCI_ADDRESS, member_address(reader, entry, "bdf"));
		emit_product(member_text(member(entry, "instance_type") ? entry : document,
					 "instance_type"),
			     sink);
		emit_number(sink, ATTR_ALIAS_MINOR, unit);
		if (unit >= 0)
			emit_format(sink, ATTR_DEVICE_FILE, "/dev/neuron%d", (int)unit);
		emit_number(sink, ATTR_NUMA_NODE, member_number(entry, "numa_node", MAX_NUMA_NODE));
		if (affinity && parse_cpus(affinity, MAX_CPUS, &cpus))
			emit_cpus(sink, &cpus);
		else if (affinity)
			warn_at(reader, 0, "'%.40s' in cpu_affinity is not a list of CPUs",
				affinity);
		emit_neighbours(member(entry, "connected_to"), unit, sink);
		take_quantity(&readings, ACCEL_FIELD_MEMORY_TOTAL, member(entry, "memory_size"),
			      "B");
		readings_emit(&readings, sink);
		if (!emit_processes(reader, member(entry, "neuron_processes"), sink))
			return false;
	}
	return true;
}
