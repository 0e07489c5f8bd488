/* SPDX-License-Identifier: MIT */
/* For a container runner: what each accelerator needs inside a container, and its nearest CPUs. */
#include <accelctl/accelctl.h>
#include <stdio.h>

static void describe(const struct accel_device *device)
{
	const char *cpus = accel_device_get_cpus(device), *node;

	printf("%s %s\n", accel_device_get_id(device), accel_device_get_name(device));

	/* A control device file, such as /dev/kfd, is shared with the vendor's other devices. */
	for (size_t i = 0; (node = accel_device_get_node(device, i)); i++)
		printf("  device %s\n", node);
	for (size_t i = 0; (node = accel_device_get_control_node(device, i)); i++)
		printf("  device %s\n", node);
	if (cpus)
		printf("  cpuset %s\n", cpus);
}

static bool is_usable(const struct accel_device *device)
{
	enum accel_state state = accel_device_get_state(device);

	/* Access is -1 where it is unknown, so only 0 rules a device out. */
	return (state == ACCEL_STATE_OK || state == ACCEL_STATE_ASLEEP) &&
	       accel_device_get_accessible(device) != 0;
}

int main(void)
{
	struct accel_error *error = NULL;
	struct accel_context *context = accel_open(NULL, &error);
	struct accel_inventory *inventory = context ? accel_list(context, &error) : NULL;
	const struct accel_device *device, *partition;
	const struct accel_error *problem;

	/* An inventory outlives its context, so the runner keeps no worker or descriptor. */
	accel_close(context);
	if (!inventory) {
		fprintf(stderr, "%s\n", accel_error_get_message(error));
		accel_error_free(error);
		return 1;
	}
	for (size_t i = 0; (device = accel_inventory_get_device(inventory, i)); i++) {
		if (!is_usable(device))
			continue;
		if (!accel_device_get_partition_mode(device))
			describe(device);
		for (size_t j = 0; (partition = accel_device_get_partition(device, j)); j++)
			describe(partition);
	}

	/* A faulty device does not fail the call: it is listed as a problem. */
	for (size_t i = 0; (problem = accel_inventory_get_problem(inventory, i)); i++)
		fprintf(stderr, "warning: %s\n", accel_error_get_message(problem));
	accel_inventory_free(inventory);
	return 0;
}
