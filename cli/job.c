/* SPDX-License-Identifier: MIT */
/* accelctl job */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "properties.h"
#include "report.h"
#include "tuning.h"
#include "units.h"

static void print_help(void)
{
	fputs("Usage: accelctl job begin ID --devices LIST | --slurm-gpus LIST [FLAGS]\n"
	      "       accelctl job end ID [--report FILE]\n"
	      "\n"
	      "Does what 'run' does from a scheduler's hooks: sets clocks and starts an account, then\n"
	      "restores and reports. Both are safe to repeat.\n"
	      "\n"
	      "  --slurm-gpus LIST       The devices by Slurm's numbers, as in $SLURM_JOB_GPUS\n"
	      "  --gres-conf FILE        Refuse those numbers unless this file has them as\n"
	      "                          'export gres' would now\n" TUNING_HELP
	      "  --report FILE           Write the account there as JSON\n"
	      "\n"
	      "Examples:\n"
	      "  accelctl job begin 4242 --devices 0,1 --gpu-freq low\n"
	      "  accelctl job end 4242 --json\n",
	      stdout);
}

/* If a GPU has vanished since the file was written, the later numbers would mean other devices. */
static bool agrees_with_file(const char *path, unsigned long number,
			     const struct accel_device *device)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *at = NULL;
	const char *node = accel_device_get_node(device, 0);
	size_t size = 0, length = node ? strlen(node) : 0;
	unsigned long seen = 0;

	while (file && node && getline(&line, &size, file) > 0) {
		line[strcspn(line, "#")] = '\0';
		if (!strstr(line, "Name=gpu") || seen++ != number)
			continue;
		for (at = strstr(line, node); at && !strchr(" ,\t\r\n", at[length]);
		     at = strstr(at + 1, node))
			continue;
		break;
	}

	bool agrees = at;

	if (!agrees)
		complain(file ? "%s does not have %s as GPU %lu; write it anew with 'export gres'"
			      : "cannot read %s",
			 path, node ? node : "that device", number);
	if (file)
		fclose(file);
	free(line);
	return agrees;
}

/* A list of labels for accel_inventory_select(), or NULL. */
static char *map_slurm_numbers(const struct accel_selection *order, const char *numbers,
			       const char *gres_conf)
{
	char *labels = NULL, *end;

	for (const char *at = numbers;; at = end + 1) {
		unsigned long number = strtoul(at, &end, 10);
		const struct accel_device *device =
			end == at || (*end && *end != ',')
				? NULL
				: accel_selection_get_device(order, number);

		if (!device)
			complain("--slurm-gpus '%s' must be numbers below %zu, with commas between",
				 numbers, accel_selection_get_device_count(order));
		if (!device || (gres_conf && !agrees_with_file(gres_conf, number, device))) {
			free(labels);
			return NULL;
		}
		text_join(&labels, ",", accel_device_get_id(device));
		if (!*end)
			return labels;
	}
}

/* NULL if it has complained. */
static struct accel_selection *choose_devices(const struct machine *machine,
					      const struct options *options)
{
	const char *numbers = option_text(options, "--slurm-gpus");
	struct accel_error *error = NULL;
	struct accel_selection *order = numbers ? accel_export_gres_order(machine->context, NULL,
									  &error)
						: NULL,
			       *chosen = NULL;
	char *list = order ? map_slurm_numbers(order, numbers, option_text(options, "--gres-conf"))
			   : NULL;

	if (list || !numbers)
		chosen = accel_inventory_select(machine->inventory, list ? list : options->devices,
						&error);
	if (error)
		fail_with(error);
	accel_selection_free(order);
	free(list);
	return chosen;
}

static void show_plan(const struct machine *machine, const struct accel_tuning *tuning,
		      const struct options *options)
{
	if (options->format == FORMAT_JSON) {
		json_t *document = document_new(machine->inventory);

		put(document, "steps", tuning ? tuning_to_json(tuning) : json_array());
		document_print(document, false);
	} else if (tuning) {
		tuning_print(tuning, stdout);
	}
	if (tuning)
		tuning_note_obstacle(tuning);
}

/* Clocks that cannot be planned fail the command, but the job is still accounted for. */
static enum exit_status begin(const struct machine *machine, const struct options *options)
{
	struct tuning_request wanted;

	if (!tuning_request_from_options(&wanted, options))
		return EXIT_BAD_USAGE;

	struct accel_selection *chosen = choose_devices(machine, options);
	enum exit_status status = chosen ? EXIT_ANSWERED : EXIT_UNMET;
	bool dry = option_text(options, "--dry-run");
	struct accel_tuning *tuning = NULL;
	struct accel_error *error = NULL;

	if (chosen && !dry && accel_job_recover(machine->context, &error))
		fail_with(error);
	if (chosen && (wanted.gpu_freq || wanted.watts != 0)) {
		tuning = accel_tuning_plan(machine->context, chosen, wanted.gpu_freq, wanted.watts,
					   &error);
		status = tuning ? status : fail_with(error);
	}
	if (chosen && dry)
		show_plan(machine, tuning, options);
	else if (chosen && accel_scheduled_job_begin(machine->context, options->words[1], chosen,
						     tuning, &error) < 0)
		status = fail_with(error);
	else if (tuning)
		tuning_announce(tuning);
	accel_tuning_free(tuning);
	accel_selection_free(chosen);
	return machine_conclude(machine, options, status);
}

static enum exit_status end(const struct machine *machine, const struct options *options)
{
	struct accel_error *error = NULL;
	struct accel_account *account =
		accel_scheduled_job_end(machine->context, options->words[1], &error);
	bool never_began = error && accel_error_get_code(error) == ACCEL_ERROR_NO_MATCH;
	enum exit_status status = error ? fail_with(error) : EXIT_ANSWERED;
	const char *path = option_path(options, "--report");

	/* An Epilog runs even where the Prolog did not. */
	if (!account)
		return never_began ? EXIT_ANSWERED : status;

	json_t *report = report_new(account, machine->inventory);

	put(report, "job", json_string(options->words[1]));
	if (path && !report_save(report, path))
		status = EXIT_UNMET;
	if (options->format == FORMAT_JSON)
		document_print(json_incref(report), false);
	else
		report_print_summary(account, stderr);
	json_decref(report);
	accel_account_free(account);
	return machine_conclude(machine, options, status);
}

static enum exit_status run(const struct options *options)
{
	bool begins = options->words[1] && !strcmp(options->words[0], "begin"),
	     ends = options->words[1] && !strcmp(options->words[0], "end");

	if (!begins && !ends)
		complain("job takes 'begin ID' or 'end ID'; see 'accelctl job --help'");
	else if (begins && !options->devices == !option_text(options, "--slurm-gpus"))
		complain("job begin takes either --devices or --slurm-gpus");
	else if (begins ? option_text(options, "--report") != NULL
			: option_text(options, "--gpu-freq") ||
				  option_text(options, "--power-limit") ||
				  option_text(options, "--dry-run"))
		complain("--report goes with 'job end', and clocks with 'job begin'");
	else if (!options_refuse_columns(options))
		return with_machine(options, begins ? begin : end);
	return EXIT_BAD_USAGE;
}

static const struct flag flags[] = {
	TUNING_FLAGS, { "--slurm-gpus", true }, { "--gres-conf", true }, { "--report", true }, { 0 }
};

const struct command job_command = { .name = "job",
				     .summary = "The same from a scheduler's hooks",
				     .run = run,
				     .print_help = print_help,
				     .flags = flags,
				     .most_words = 2,
				     .feeds_programs = true };
