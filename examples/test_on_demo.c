/* SPDX-License-Identifier: MIT */
/*
 * Testing your own code with no GPU: let it take a context, and give it one for a demo machine.
 * A program that you cannot change needs only ACCELCTL_MACHINE=demo:sick in its environment.
 */
#include <accelctl/accelctl.h>
#include <stdio.h>
#include <stdlib.h>

/* The code under test: whether a server should be drained of jobs. */
static bool should_drain(struct accel_context *context)
{
	struct accel_inventory *inventory = accel_list(context, NULL);
	const struct accel_device *device;
	bool drain = !inventory;

	for (size_t i = 0; !drain && (device = accel_inventory_get_device(inventory, i)); i++)
		drain = accel_device_get_health(device) == ACCEL_HEALTH_FAILED;
	accel_inventory_free(inventory);
	return drain;
}

/* The machine could as well be a capture of your own, or a saved "nvidia-smi -q -x". */
static bool check(const char *machine, bool expected)
{
	struct accel_config *config = accel_config_new();
	struct accel_context *context = NULL;
	struct accel_error *error = NULL;

	if (!config)
		abort();
	if (!accel_config_set_machine(config, machine, &error))
		context = accel_open(config, &error);
	accel_config_free(config);

	bool passed = context && should_drain(context) == expected;

	printf("%s: %s\n", machine,
	       error	? accel_error_get_message(error)
	       : passed ? "passed"
			: "FAILED");
	accel_error_free(error);
	accel_close(context);
	return passed;
}

int main(void)
{
	bool passed = check("demo:h100", false);

	passed &= check("demo:mi300x", false);
	passed &= check("demo:sick", true);
	return !passed;
}
