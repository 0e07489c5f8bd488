/* SPDX-License-Identifier: MIT */
/*
 * show_usage pid|tree|cgroup|job WHICH prints a line for each device and partition of
 * $ACCELCTL_MACHINE, and one for all: the sum's memory, utilisation, members, others and other
 * compute processes, and then all compute processes. The context is closed before any is asked.
 */
#include <accelctl/accelctl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct accel_usage *sum(const struct accel_processes *list, const char *kind,
			       const char *which, struct accel_error **error)
{
	if (!strcmp(kind, "cgroup"))
		return accel_processes_sum_cgroup(list, which, error);
	if (!strcmp(kind, "job"))
		return accel_processes_sum_job(list, which, error);
	return (strcmp(kind, "tree") ? accel_processes_sum_pid : accel_processes_sum_tree)(
		list, (int)strtol(which, NULL, 10), error);
}

static void show(const struct accel_processes *list, const struct accel_usage *usage,
		 const struct accel_device *device)
{
	printf("%lld %g %d %d %d %d\n", (long long)accel_usage_get_memory(usage, device),
	       accel_usage_get_utilization(usage, device), accel_usage_count_members(usage, device),
	       accel_usage_count_others(usage, device),
	       accel_usage_count_other_compute(usage, device),
	       accel_processes_count_compute(list, device));
}

int main(int argc, char **argv)
{
	struct accel_error *error = NULL;
	struct accel_config *config = accel_config_new();

	if (argc != 3 || !config || accel_config_set_sources(config, getenv("SOURCES"), NULL))
		return 2;

	struct accel_context *context = accel_open(config, &error);
	struct accel_processes *list = context ? accel_processes_read(context, &error) : NULL;
	struct accel_inventory *later = list ? accel_list(context, &error) : NULL;
	const struct accel_device *device;

	accel_config_free(config);
	accel_close(context);

	struct accel_usage *usage = later ? sum(list, argv[1], argv[2], &error) : NULL;

	for (size_t i = 0; usage && (device = accel_inventory_get_device(later, i)); i++) {
		show(list, usage, device);
		for (size_t k = 0; accel_device_get_partition(device, k); k++)
			show(list, usage, accel_device_get_partition(device, k));
	}
	if (usage)
		show(list, usage, NULL);
	else
		puts(accel_error_get_message(error));

	int members = usage ? accel_usage_count_members(usage, NULL) : -1;

	accel_processes_free(list);

	/* A sum outlives its list. */
	int status = !usage || accel_usage_count_members(usage, NULL) != members;

	accel_usage_free(usage);
	accel_inventory_free(later);
	accel_error_free(error);
	return status;
}
