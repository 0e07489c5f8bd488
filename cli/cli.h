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

#define MOST_FLAGS 64
#define MOST_WORDS 4

/* One that only some commands have. A name takes a value in all of them, or in none. */
struct flag {
	const char *name;
	bool takes_value;
};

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

	struct given_flag {
		const char *name, *value;
	} given[MOST_FLAGS];
	size_t given_count;
	const char *words[MOST_WORDS]; /* those after the command that are no flags */
	char **rest;		       /* what follows "--", up to a NULL */
	char **all;		       /* the whole command line */
};

struct command {
	const char *name;
	const char *summary;
	enum exit_status (*run)(const struct options *options);
	void (*print_help)(void); /* NULL if running it sees to that */
	const struct flag *flags; /* up to one with no name; may be NULL */
	size_t most_words;
	int bad_usage; /* its exit status for that, if it is not the usual one */
	bool needs_cuda;
	bool feeds_programs; /* even without --json or --csv */
};

/* Each program has its own table, whose first is the default. NULL past the last. */
const struct command *command_at(size_t index);
void commands_print_help(void);

/* These complain and return false if the command line is wrong. */
bool options_parse(struct options *options, int argc, char **argv);
bool parse_seconds(const char *flag, const char *text, bool may_be_zero, double *seconds);

/* A flag's last value, which is "" if it takes none; NULL if it was not given. */
const char *option_text(const struct options *options, const char *name);

/* The path in a flag, where "-" is standard output; or NULL. */
const char *option_path(const struct options *options, const char *name);

/* For a command that has no columns: complains and is true if --csv or --fields was given. */
bool options_refuse_columns(const struct options *options);

/* A context, its inventory, and the devices that --devices chose. */
struct machine {
	struct accel_context *context;
	struct accel_inventory *inventory;
	struct accel_selection *selection;
};

/* NULL if the options make no sense. */
struct accel_config *machine_configure(const struct options *options, struct accel_error **error);

/* Complains if it fails. The machine must be closed either way. */
enum exit_status machine_open(struct machine *machine, const struct options *options);
void machine_close(struct machine *machine);

/* Opens the machine, does the work and closes it. */
enum exit_status with_machine(const struct options *options,
			      enum exit_status (*work)(const struct machine *machine,
						       const struct options *options));

/* Tells of the inventory's problems unless JSON holds them, and applies --strict to the status. */
enum exit_status machine_conclude(const struct machine *machine, const struct options *options,
				  enum exit_status status);

void machine_print_empty(const struct machine *machine);

/* One line on standard error, with anything that could steer a terminal taken out. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain_of_problem(const struct accel_error *problem);

/* Complains of the error, frees it, and returns the status that it calls for. */
enum exit_status fail_with(struct accel_error *error);

/* Flushes standard output. Complains and returns false if any of it could not be written. */
bool output_is_sound(void);

/* For before work that could not be done again. Complains if the file could not be written. */
bool can_write(const char *path);

/* Ends the program if the pointer is NULL. */
void *must_have(void *allocated) __attribute__((returns_nonnull));
