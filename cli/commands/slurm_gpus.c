/* SPDX-License-Identifier: MIT */
#include "slurm_gpus.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/message.h"
#include "common/text.h"

static bool names_file(const char *line, const char *device_file)
{
	for (const char *at = strstr(line, device_file); at; at = strstr(at + 1, device_file))
		if (strchr(" ,\t\r\n", at[strlen(device_file)]))
			return true;
	return false;
}

/* If a GPU has vanished since the file was written, the later numbers would mean other devices. */
static enum exit_status check_file(const char *path, unsigned long number,
				   const struct accel_device *device)
{
	FILE *file = fopen(path, "re");
	const char *device_file = accel_device_get_node(device, 0);
	enum exit_status status = EXIT_FAILED;
	unsigned long seen = 0;
	char *line = NULL;
	size_t size = 0;

	while (file && seen <= number && getline(&line, &size, file) > 0) {
		line[strcspn(line, "#")] = '\0';
		if (strstr(line, "Name=gpu") && seen++ == number && device_file &&
		    names_file(line, device_file))
			status = EXIT_OK;
	}
	if (!file || ferror(file)) {
		print_error("cannot read '%s': %s", path, strerror(errno));
		status = EXIT_BAD_USAGE;
	} else if (status != EXIT_OK) {
		print_error("'%s' does not have %s as GPU %lu; write it again with 'export gres'",
			    path, device_file ? device_file : "that device", number);
	}
	if (file)
		fclose(file);
	free(line);
	return status;
}

/* Adds the id of each to a list for accel_inventory_select(). */
static enum exit_status find_ids(const struct accel_selection *order, const struct options *options,
				 char **ids)
{
	const char *numbers = option_text(options, "--slurm-gpus");
	const char *gres_conf = option_text(options, "--gres-conf");

	for (const char *at = numbers;; at++) {
		size_t digits = strspn(at, "0123456789");
		unsigned long number = strtoul(at, NULL, 10);
		const struct accel_device *device = accel_selection_get_device(order, number);

		if (!digits || (at[digits] && at[digits] != ',')) {
			print_error("--slurm-gpus takes numbers with commas between, not '%s'",
				    numbers);
			return EXIT_BAD_USAGE;
		}
		if (!device) {
			print_error("no device matches Slurm's GPU %.*s; 'export gres' lists %zu",
				    (int)digits, at, accel_selection_get_device_count(order));
			return EXIT_FAILED;
		}

		enum exit_status status =
			gres_conf ? check_file(gres_conf, number, device) : EXIT_OK;

		text_join(ids, ",", accel_device_get_id(device));
		at += digits;
		if (status != EXIT_OK || !*at)
			return status;
	}
}

enum exit_status slurm_gpus_select(const struct machine *machine, const struct options *options,
				   struct accel_selection **chosen)
{
	struct accel_error *error = NULL;
	struct accel_selection *order = accel_export_gres_order(machine->context, NULL, &error);
	char *ids = NULL;
	enum exit_status status = order ? find_ids(order, options, &ids) : fail_with(error);

	if (status == EXIT_OK) {
		*chosen = accel_inventory_select(machine->inventory, ids, &error);
		status = *chosen ? EXIT_OK : fail_with(error);
	}
	accel_selection_free(order);
	free(ids);
	return status;
}
