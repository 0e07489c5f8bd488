/* SPDX-License-Identifier: MIT */
/* accelctl, the command. It uses the public headers only, so a C program can do all that it does.
 */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "units.h"

void complain(const char *format, ...)
{
	char message[8192];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	for (unsigned char *at = (unsigned char *)message; *at; at++) {
		if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
			at[0] = at[1] = '?';
		else if (*at < ' ' || *at == 0x7f)
			*at = '?';
	}
	fflush(stdout);
	fprintf(stderr, "accelctl: %s\n", message);
}

void complain_of_problem(const struct accel_error *problem)
{
	const char *source = accel_error_get_source(problem);

	complain("%s%s%s", source ? source : "", source ? ": " : "",
		 accel_error_get_message(problem));
}

enum exit_status fail_with(struct accel_error *error)
{
	enum accel_error_code code = accel_error_get_code(error);

	complain_of_problem(error);
	accel_error_free(error);
	return code == ACCEL_ERROR_INVALID || code == ACCEL_ERROR_MACHINE ? EXIT_BAD_USAGE
									  : EXIT_UNMET;
}

bool output_is_sound(void)
{
	if (!fflush(stdout) && !ferror(stdout))
		return true;

	/* A reader that has seen enough needs no message. */
	if (errno != EPIPE)
		complain("cannot write the output: %s", strerror(errno));
	clearerr(stdout);
	return false;
}

bool can_write(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *directory = slash ? text_of("%.*s.", (int)(slash + 1 - path), path) : text_of(".");
	bool writable = !eaccess(directory, W_OK) ||
			(!strncmp(path, "/dev/", 5) && !eaccess(path, W_OK)) ||
			!strcmp(path, "/dev/stdout");

	if (!writable)
		complain("cannot write '%s': %s", path, strerror(errno));
	free(directory);
	return writable;
}

void *must_have(void *allocated)
{
	if (allocated)
		return allocated;
	complain("out of memory");
	exit(EXIT_UNMET);
}

int main(int argc, char **argv)
{
	struct options options;
	enum exit_status status = EXIT_ANSWERED;

	if (!options_parse(&options, argc, argv))
		return options.command && options.command->bad_usage ? options.command->bad_usage
								     : EXIT_BAD_USAGE;
	if (options.version)
		printf("accelctl %s\n", accel_version());
	else if (options.help && options.command && options.command->print_help)
		options.command->print_help();
	else if (options.help && !options.command)
		commands_print_help();
	else
		status = (options.command ? options.command : command_at(0))->run(&options);
	return (int)(output_is_sound() || status ? status : EXIT_UNMET);
}
