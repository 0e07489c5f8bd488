/* SPDX-License-Identifier: MIT */
/* accelctl export */
#include <stdio.h>
#include <string.h>

#include "common/machine.h"
#include "common/message.h"

static void print_help(void)
{
	fputs("Usage: accelctl export env|docker|cdi|gres|labels [--output FILE] [FLAGS]\n"
	      "\n"
	      "Describes the devices in the form that another program reads:\n"
	      "\n"
	      "  env      Shell lines that show a job just these devices\n"
	      "  docker   Flags for 'docker run' and 'podman run'\n"
	      "  cdi      A Container Device Interface spec\n"
	      "  gres     Slurm's gres.conf\n"
	      "  labels   Kubernetes labels, as a file for Node Feature Discovery\n"
	      "\n"
	      "What is left out or unknown is said on standard error. See 'accelctl --help' for the\n"
	      "other flags.\n"
	      "\n"
	      "  --devices LIST   Exactly these, or exit 1 (default: all that are usable)\n"
	      "  --output FILE    Replace this file in one step (default: standard output)\n"
	      "  --kind KIND      The CDI spec's kind (default: accelctl.local/device)\n"
	      "  --strict         Exit 1 if anything is left out or unknown\n"
	      "\n"
	      "Examples:\n"
	      "  eval \"$(accelctl export env --devices 2,3)\"\n"
	      "  docker run $(accelctl export docker --devices 0) IMAGE\n"
	      "  accelctl export cdi --output /run/cdi/accelctl.json\n"
	      "  accelctl export gres --machine demo:h100\n",
	      stdout);
}

static enum exit_status write_export(const struct machine *machine, const struct options *options,
				     const struct accel_export_options *wanted)
{
	const char *path = option_path(options, "--output");
	struct accel_error *error = NULL;
	struct accel_export *result =
		accel_export_make(machine->context, machine->selection, wanted, &error);

	if (!result)
		return fail_with(error);

	const char *text = accel_export_get_text(result);
	enum exit_status status =
		options->strict && accel_export_get_note(result, 0) ? EXIT_FAILED : EXIT_OK;

	if (!path)
		fputs(text, stdout);
	else if (accel_replace_file(path, text, strlen(text), &error))
		status = fail_with(error);
	for (size_t i = 0; accel_export_get_note(result, i); i++)
		print_error("%s", accel_export_get_note(result, i));
	accel_export_free(result);
	return status;
}

static bool parse_format(const char *word, enum accel_consumer *consumer)
{
	for (*consumer = 0; word && accel_consumer_name(*consumer); ++*consumer)
		if (!strcmp(accel_consumer_name(*consumer), word))
			return true;
	if (word)
		print_error("'export' takes env, docker, cdi, gres or labels, not '%s'", word);
	else
		print_error("'export' needs env, docker, cdi, gres or labels");
	return false;
}

static enum exit_status run(const struct options *options)
{
	struct accel_error *error = NULL;
	enum accel_consumer consumer;
	struct machine machine;

	if (!parse_format(options->words[0], &consumer) ||
	    options_reject(options, NAMES("--json", "--csv", "--fields"),
			   "its argument sets the format"))
		return EXIT_BAD_USAGE;

	struct accel_export_options *wanted = accel_export_options_new(consumer, &error);

	if (!wanted ||
	    accel_export_options_set_kind(wanted, option_text(options, "--kind"), &error)) {
		accel_export_options_free(wanted);
		return fail_with(error);
	}

	enum exit_status status = machine_open(&machine, options);

	if (status == EXIT_OK)
		status = machine_finish(&machine, options, write_export(&machine, options, wanted));
	machine_close(&machine);
	accel_export_options_free(wanted);
	return status;
}

static const struct flag flags[] = { { "--output", true }, { "--kind", true }, { 0 } };

const struct command export_command = {
	.name = "export",
	.summary = "Hand devices to a shell, a container, Slurm or Kubernetes",
	.run = run,
	.print_help = print_help,
	.flags = flags,
	.max_words = 1,
	.output_is_for_programs = true
};
