/* SPDX-License-Identifier: MIT */
/* accelctl job */
#include <stdio.h>
#include <string.h>

#include "common/machine.h"
#include "common/message.h"
#include "report.h"
#include "slurm_gpus.h"
#include "tuning.h"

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

static void show_plan(const struct machine *machine, const struct accel_tuning *tuning,
		      const struct options *options)
{
	if (options->format == FORMAT_JSON) {
		json_t *document = document_new(machine->inventory);

		put(document, "steps", tuning ? tuning_to_json(tuning) : json_array());
		document_print(document, false);
	} else if (tuning) {
		tuning_print(tuning);
	}
	if (tuning)
		tuning_print_blocking_error(tuning);
}

/* Clocks that cannot be planned fail the command, but the job is still accounted for. */
static enum exit_status begin_on(const struct machine *machine, const struct options *options,
				 const struct accel_selection *chosen)
{
	bool dry = option_text(options, "--dry-run");
	enum exit_status status = EXIT_OK;
	struct accel_tuning *tuning = NULL;
	struct accel_error *error = NULL;
	struct tuning_request wanted;

	if (!tuning_request_from_options(&wanted, options))
		return EXIT_BAD_USAGE;
	if (!dry && accel_job_recover(machine->context, &error))
		fail_with(error);
	if (wanted.gpu_freq || wanted.watts != 0) {
		tuning = accel_tuning_plan(machine->context, chosen, wanted.gpu_freq, wanted.watts,
					   &error);
		status = tuning ? status : fail_with(error);
	}
	if (dry)
		show_plan(machine, tuning, options);
	else if (accel_scheduled_job_begin(machine->context, options->words[1], chosen, tuning,
					   &error) < 0)
		status = fail_with(error);
	else if (tuning)
		tuning_print_verbose(tuning);
	accel_tuning_free(tuning);
	return status;
}

static enum exit_status begin(const struct machine *machine, const struct options *options)
{
	struct accel_selection *by_slurm = NULL;
	enum exit_status status =
		options->devices ? EXIT_OK : slurm_gpus_select(machine, options, &by_slurm);

	if (status == EXIT_OK)
		status = begin_on(machine, options, by_slurm ? by_slurm : machine->selection);
	accel_selection_free(by_slurm);
	return machine_finish(machine, options, status);
}

static enum exit_status end(const struct machine *machine, const struct options *options)
{
	struct accel_error *error = NULL;
	struct accel_account *account =
		accel_scheduled_job_end(machine->context, options->words[1], &error);
	bool never_began = error && accel_error_get_code(error) == ACCEL_ERROR_NO_MATCH;
	enum exit_status status = error ? fail_with(error) : EXIT_OK;
	const char *path = option_path(options, "--report");

	/* An Epilog runs even where the Prolog did not. */
	if (!account)
		return never_began ? EXIT_OK : status;

	json_t *report = report_new(account, machine->inventory);

	put(report, "job", json_string(options->words[1]));
	if (path && !report_save(report, path))
		status = EXIT_FAILED;
	if (options->format == FORMAT_JSON)
		document_print(json_incref(report), false);
	else
		report_print_summary(account, stderr);
	json_decref(report);
	accel_account_free(account);
	return machine_finish(machine, options, status);
}

static const struct flag flags[] = {
	TUNING_FLAGS, { "--slurm-gpus", true }, { "--gres-conf", true }, { "--report", true }, { 0 }
};

static bool check_flags(const struct options *options, bool begins)
{
	bool by_slurm = option_text(options, "--slurm-gpus");

	/* Two hooks may share their list of devices, and a rejected 'end' would not restore the
	 * clocks.
	 */
	for (const struct flag *flag = flags; flag->name; flag++) {
		bool names_devices =
			!strcmp(flag->name, "--slurm-gpus") || !strcmp(flag->name, "--gres-conf");

		if (option_text(options, flag->name) && !names_devices &&
		    begins == !strcmp(flag->name, "--report")) {
			print_error("%s goes with 'job %s'", flag->name, begins ? "end" : "begin");
			return false;
		}
	}
	if (begins && by_slurm && options->devices)
		print_error("--devices and --slurm-gpus exclude each other");
	else if (begins && !by_slurm && !options->devices)
		print_error("'job begin' needs --devices or --slurm-gpus");
	else if (begins && !by_slurm && option_text(options, "--gres-conf"))
		print_error("--gres-conf goes with --slurm-gpus");
	else
		return !options_reject_columns(options);
	return false;
}

static enum exit_status run(const struct options *options)
{
	const char *action = options->words[0];
	bool begins = action && !strcmp(action, "begin");

	if (!action)
		print_error("'job' needs begin or end");
	else if (!begins && strcmp(action, "end") != 0)
		print_error("'job' takes begin or end, not '%s'", action);
	else if (!options->words[1])
		print_error("'job %s' needs the job's id", action);
	else if (check_flags(options, begins))
		return with_machine(options, begins ? begin : end);
	return EXIT_BAD_USAGE;
}

const struct command job_command = { .name = "job",
				     .summary = "The same from a scheduler's hooks",
				     .run = run,
				     .print_help = print_help,
				     .flags = flags,
				     .max_words = 2,
				     .output_is_for_programs = true };
