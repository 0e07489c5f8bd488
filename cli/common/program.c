/* SPDX-License-Identifier: MIT */
#include "program.h"

#include <stdio.h>

#include "message.h"
#include "options.h"

static int failure_of(const struct command *command, enum exit_status usual)
{
	return command && command->failure_status ? command->failure_status : (int)usual;
}

int program_main(const struct program *program, int argc, char **argv)
{
	struct options options;
	enum exit_status status = EXIT_OK;

	if (!options_parse(&options, program, argc, argv))
		return failure_of(options.command, EXIT_BAD_USAGE);
	if (options.version)
		printf("accelctl %s\n", accel_version());
	else if (!options.command)
		program->print_help();
	else if (options.help && options.command->print_help)
		options.command->print_help();
	else
		status = options.command->run(&options);
	return flush_stdout() || status ? (int)status : failure_of(options.command, EXIT_FAILED);
}
