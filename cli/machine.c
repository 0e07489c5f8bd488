/* SPDX-License-Identifier: MIT */
/* From the options to a context and its devices. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static void log_message(void *data, enum accel_log_level level, const char *message)
{
	const struct options *options = data;

	if (options->verbose || (level == ACCEL_LOG_NOTICE && isatty(STDERR_FILENO)))
		complain("%s", message);
}

/* A driver can hang, so its reads go through a worker. A saved tree's identity files do not. */
static enum accel_isolation choose_isolation(const struct options *options)
{
	const char *from_environment = getenv("ACCELCTL_MACHINE");
	bool saved = options->machine || (from_environment && *from_environment);
	bool lists = !options->command || options->command == &list_command;

	if (options->isolation >= 0)
		return (enum accel_isolation)options->isolation;
	return saved && lists && options->timeout < 0 ? ACCEL_ISOLATE_LIBRARIES : ACCEL_ISOLATE_ALL;
}

static bool asks_about_cuda(const struct options *options)
{
	return (options->devices && strstr(options->devices, "cuda:")) ||
	       (options->fields &&
		(strstr(options->fields, "aliases") || strstr(options->fields, "peers")));
}

static struct accel_context *open_context(const struct options *options, struct accel_error **error)
{
	struct accel_config *config = must_have(accel_config_new());
	struct accel_context *context = NULL;

	accel_config_set_logger(config, log_message, (void *)options);
	accel_config_set_needs_cuda(config, asks_about_cuda(options));
	if (!accel_config_set_machine(config, options->machine, error) &&
	    !accel_config_set_sources(config, options->sources, error) &&
	    !accel_config_set_isolation(config, choose_isolation(options), error) &&
	    (options->timeout < 0 || !accel_config_set_timeout(config, options->timeout, error)))
		context = accel_open(config, error);
	accel_config_free(config);
	return context;
}

enum exit_status machine_open(struct machine *machine, const struct options *options)
{
	struct accel_error *error = NULL;

	*machine = (struct machine){ .context = open_context(options, &error) };
	if (machine->context)
		machine->inventory = accel_list(machine->context, &error);
	for (size_t i = 0; machine->inventory && options->verbose &&
			   accel_inventory_get_diagnostic(machine->inventory, i);
	     i++)
		complain("%s", accel_inventory_get_diagnostic(machine->inventory, i));
	if (machine->inventory)
		machine->selection =
			accel_inventory_select(machine->inventory, options->devices, &error);
	if (machine->selection)
		return EXIT_ANSWERED;

	/* A source that failed may be why the device was not found. */
	for (size_t i = 0;
	     machine->inventory && i < accel_inventory_get_problem_count(machine->inventory); i++)
		complain_of_problem(accel_inventory_get_problem(machine->inventory, i));
	return fail_with(error);
}

void machine_close(struct machine *machine)
{
	accel_selection_free(machine->selection);
	accel_inventory_free(machine->inventory);
	accel_close(machine->context);
}

void machine_print_empty(const struct machine *machine)
{
	printf("No GPUs or other accelerators were found on %s machine.\n",
	       accel_context_is_live(machine->context) ? "this" : "that");
}
