/* SPDX-License-Identifier: MIT */
/* For a scheduler: picks the best-connected COUNT devices, and prints the job's environment. */
#include <accelctl/accelctl.h>
#include <stdio.h>
#include <stdlib.h>

static struct accel_choice *pick(struct accel_context *context, size_t count,
				 struct accel_error **error)
{
	struct accel_request *request = accel_request_new(count);

	if (!request)
		abort();
	accel_request_set_min_memory(request, INT64_C(16) << 30);

	/* It gives exactly that many, or says which constraint left too few. */
	struct accel_choice *choice = accel_pick(context, request, error);

	accel_request_free(request);
	return choice;
}

static int hand_over(struct accel_context *context, const struct accel_selection *selection,
		     struct accel_error **error)
{
	struct accel_environment *environment = accel_environment_for(context, selection, error);
	const struct accel_device *device;
	const char *name;

	if (!environment)
		return -1;
	for (size_t i = 0; (device = accel_selection_get_device(selection, i)); i++)
		printf("device %zu\n", accel_device_get_index(device));
	for (size_t i = 0; (name = accel_environment_get_name(environment, i)); i++) {
		const char *value = accel_environment_get_value(environment, i);

		if (value)
			printf("set %s=%s\n", name, value);
		else
			printf("unset %s\n", name);
	}
	accel_environment_free(environment);
	return 0;
}

int main(int argc, char **argv)
{
	size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
	struct accel_error *error = NULL;
	struct accel_context *context = accel_open(NULL, &error);
	struct accel_choice *choice = context ? pick(context, count, &error) : NULL;
	bool failed = !choice || hand_over(context, accel_choice_get_selection(choice), &error);

	if (failed)
		fprintf(stderr, "%s: %s\n", accel_error_code_name(accel_error_get_code(error)),
			accel_error_get_message(error));
	accel_error_free(error);
	accel_choice_free(choice);
	accel_close(context);
	return failed;
}
