/* SPDX-License-Identifier: MIT */
/* What the commands share: their options, how they open a machine, and how they complain. */
#pragma once

#include <accelctl/accelctl.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status {
	EXIT_ANSWERED,
	EXIT_UNMET,
	EXIT_BAD_USAGE
};

enum format {
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV
};

#define COUNT_FOREVER UINT64_MAX

/* A string is NULL, and a number negative, where the flag was not given. */
struct options {
	const struct command *command;
	const char *machine;
	const char *sources;
	const char *devices;
	const char *fields;
	enum format format;
	double timeout;
	double interval;
	uint64_t count;
	int isolation;
	bool strict;
	bool verbose;
	bool help;
	bool version;
};

struct command {
	const char *name;
	bool repeats; /* it takes --count and --interval */
	enum exit_status (*run)(const struct options *options);
	void (*print_help)(void);
};

extern const struct command list_command, sample_command;

/* Complains and returns false if the command line is wrong. */
bool options_parse(struct options *options, int argc, char **argv);
void options_print_help(void);

/* A context, its inventory, and the devices that --devices chose. */
struct machine {
	struct accel_context *context;
	struct accel_inventory *inventory;
	struct accel_selection *selection;
};

/* Complains if it fails. The machine must be closed either way. */
enum exit_status machine_open(struct machine *machine, const struct options *options);
void machine_close(struct machine *machine);
void machine_print_empty(const struct machine *machine);

/* One line on standard error, with anything that could steer a terminal taken out. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain_of_problem(const struct accel_error *problem);

/* Complains of the error, frees it, and returns the status that it calls for. */
enum exit_status fail_with(struct accel_error *error);

/* Flushes standard output. Complains and returns false if any of it could not be written. */
bool output_is_sound(void);

/* Ends the program if the pointer is NULL. */
void *must_have(void *allocated) __attribute__((returns_nonnull));
