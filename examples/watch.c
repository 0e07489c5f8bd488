/* SPDX-License-Identifier: MIT */
/* Prints each accelerator and what it is doing. An unknown reading shows as "nan". */
#include <accelctl/accelctl.h>
#include <stdio.h>

int main(void)
{
	struct accel_error *error = NULL;
	struct accel_context *context = accel_open(NULL, &error);
	struct accel_sample *sample = context ? accel_sample(context, NULL, &error) : NULL;
	const struct accel_device *device;

	if (!sample)
		fprintf(stderr, "%s\n", accel_error_get_message(error));
	for (size_t i = 0;
	     sample && (device = accel_inventory_get_device(accel_sample_get_inventory(sample), i));
	     i++)
		printf("%s %s: %.0f%% busy, %.1f W\n", accel_device_get_id(device),
		       accel_device_get_name(device),
		       accel_sample_get_value(sample, device, ACCEL_FIELD_UTILIZATION),
		       accel_sample_get_value(sample, device, ACCEL_FIELD_POWER));
	accel_sample_free(sample);
	accel_error_free(error);
	accel_close(context);
	return !sample;
}
