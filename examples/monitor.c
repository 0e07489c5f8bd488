/* SPDX-License-Identifier: MIT */
/* A sampling loop: prints each device's use and power, COUNT times. */
#include <accelctl/accelctl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void print_field(const struct accel_sample *sample, const struct accel_device *device,
			enum accel_field field)
{
	const struct accel_reading *reading = accel_sample_get_reading(sample, device, field);
	double value = accel_reading_get_value(reading);

	/* Unknown is never zero, and the status says why there is no value. */
	printf(" %s=", accel_field_name(field));
	if (isnan(value))
		printf("%s", accel_status_name(accel_reading_get_status(reading)));
	else
		printf("%.0f", value);
}

static int print_sample(struct accel_context *context, const struct accel_query *query,
			struct accel_error **error)
{
	struct accel_sample *sample = accel_sample(context, query, error);
	const struct accel_device *device;

	if (!sample)
		return -1;

	/* Devices can come and go, so each sample has its own inventory. */
	const struct accel_inventory *inventory = accel_sample_get_inventory(sample);

	for (size_t i = 0; (device = accel_inventory_get_device(inventory, i)); i++) {
		printf("%zu", i);
		print_field(sample, device, ACCEL_FIELD_UTILIZATION);
		print_field(sample, device, ACCEL_FIELD_POWER);
		printf("\n");
	}
	fflush(stdout);
	accel_sample_free(sample);
	return 0;
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
	struct accel_query *query = accel_query_new();
	struct accel_error *error = NULL;

	if (!query)
		abort();

	/* One context serves the whole loop: it keeps the workers and the rates' counters. */
	struct accel_context *context = accel_open(NULL, &error);

	/* What the query leaves out is not read. */
	bool failed = !context || accel_query_add_field(query, ACCEL_FIELD_UTILIZATION, &error) ||
		      accel_query_add_field(query, ACCEL_FIELD_POWER, &error);

	for (long i = 0; !failed && i < count; i++) {
		if (i)
			nanosleep(&(struct timespec){ .tv_nsec = 250000000 }, NULL);
		failed = print_sample(context, query, &error);
	}
	if (failed)
		fprintf(stderr, "%s\n", accel_error_get_message(error));
	accel_error_free(error);
	accel_query_free(query);
	accel_close(context);
	return failed;
}
