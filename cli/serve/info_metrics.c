/* SPDX-License-Identifier: MIT */
/* The info series: which machine this is, and the names and versions of what it holds. */
#include "metrics.h"

static const char *machine_kind(const struct accel_inventory *inventory)
{
	static const char *const names[] = { [ACCEL_MACHINE_LIVE] = "live",
					     [ACCEL_MACHINE_DIRECTORY] = "directory",
					     [ACCEL_MACHINE_CAPTURE] = "capture",
					     [ACCEL_MACHINE_SAVED_FILE] = "saved_file" };
	size_t kind = accel_inventory_get_machine_kind(inventory);

	return kind < ARRAY_SIZE(names) ? names[kind] : NULL;
}

/* clang-format off */
static void write_device(struct exposition *out, const struct accel_device *device)
{
	series(out, LABELS(TARGET_LABELS(device),
			   "index", DIGITS(accel_device_get_index(device)),
			   "vendor", accel_device_get_vendor(device),
			   "name", accel_device_get_name(device),
			   "kind", accel_kind_name(accel_device_get_kind(device)),
			   "pci", accel_device_get_pci_address(device),
			   "uuid", accel_device_get_uuid(device),
			   "board_id", accel_device_get_board_id(device),
			   "architecture", accel_device_get_architecture(device),
			   "driver", accel_device_get_driver(device),
			   "driver_version", accel_device_get_driver_version(device),
			   "firmware_version", accel_device_get_firmware_version(device),
			   "numa_node", DIGITS(accel_device_get_numa_node(device)),
			   "partition_mode", accel_device_get_partition_mode(device)), 1);
}

static void write_partition(struct exposition *out, const struct accel_device *partition)
{
	series(out, LABELS(TARGET_LABELS(partition),
			   "index", DIGITS(accel_device_get_index(partition)),
			   "name", accel_device_get_name(partition)), 1);
}
/* clang-format on */

static void write_model(struct exposition *out, const struct accel_device *device)
{
	const char *model = accel_device_get_model(device);

	if (model)
		series(out, LABELS(TARGET_LABELS(device), "model", model), 1);
}

void write_info_metrics(struct exposition *out, const struct collection *collection)
{
	const struct accel_inventory *inventory = accel_sample_get_inventory(collection->sample);
	size_t count = 0;

	family(out, "accel_machine_info",
	       "What is being read; a simulated machine has no hardware");
	series(out,
	       LABELS("kind", machine_kind(inventory), "simulated",
		      accel_inventory_is_simulated(inventory) ? "true" : "false"),
	       1);
	family(out, "accel_device_info", "A device's names and versions");
	for (; collection->devices[count]; count++)
		write_device(out, collection->devices[count]);
	family(out, "accel_devices", "How many devices are listed, in whatever state");
	series(out, NULL, (double)count);
	family(out, "accel_partition_info", "A partition's number and name");
	for (const struct accel_device **partition = collection->partitions; *partition;
	     partition++)
		write_partition(out, *partition);
	family(out, "accel_model_info", "A device's model, which is the same from every source");
	for (size_t i = 0; i < count; i++)
		write_model(out, collection->devices[i]);
}
