/* SPDX-License-Identifier: MIT */
/* What the commands share: their options, how they open a machine, and how they complain. */
#pragma once

#include <accelctl/accelctl.h>
#include <float.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status {
	EXIT_OK,
	EXIT_FAILED,
	EXIT_BAD_USAGE
};

enum format {
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV
};

#define COUNT_FOREVER UINT64_MAX

#define MAX_FLAGS 64
#define MAX_WORDS 4

/* One that only some commands have. A name takes a value in all of them, or in none. */
struct flag {
	const char *name;
	bool takes_value;
};

/* A string is NULL, and a number negative, where the flag was not given. */
struct options {
	const struct command *command; /* NULL only for --help with no command */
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
	} given[MAX_FLAGS];
	size_t given_count;
	const char *words[MAX_WORDS]; /* those after the command that are no flags */
	char **rest;		      /* what follows "--", up to a NULL */
	char **all;		      /* the whole command line */
};

struct command {
	const char *name;
	const char *summary;
	enum exit_status (*run)(const struct options *options);
	void (*print_help)(void); /* NULL if running it sees to that */
	const struct flag *flags; /* up to one with no name; may be NULL */
	size_t max_words;
	int failure_status; /* its exit status for any failure, if the usual ones are taken */
	bool needs_cuda;
	bool output_is_for_programs; /* even without --json or --csv */
};

/* Each program has its own table, whose first is the default. NULL past the last. */
const struct command *command_at(size_t index);
void commands_print_help(void);

/* Complains and returns false if the command line is wrong. */
bool options_parse(struct options *options, int argc, char **argv);

/* A flag's last value, which is "" if it takes none; NULL if it was not given. */
const char *option_text(const struct options *options, const char *name);

/* The path in a flag, where "-" is standard output; or NULL. */
const char *option_path(const struct options *options, const char *name);

/* Without the flag, the seconds stay as they are. Complains and returns false at a bad value. */
bool option_seconds(const struct options *options, const char *name, double min, double *seconds);
#define ABOVE_ZERO DBL_MIN

/* For common flags that a command has no use for: complains and is true if one was given. */
bool options_reject(const struct options *options, const char *const *names, const char *advice);
#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The same for --csv and --fields. */
bool options_reject_columns(const struct options *options);

/* A context, its inventory, and the devices that --devices chose. */
struct machine {
	struct accel_context *context;
	struct accel_inventory *inventory;
	struct accel_selection *selection; /* NULL without --devices */
};

/* NULL if the options make no sense. */
struct accel_config *machine_configure(const struct options *options, struct accel_error **error);

/* Complains if it fails. The machine must be closed either way. */
enum exit_status machine_open(struct machine *machine, const struct options *options);
void machine_close(struct machine *machine);

/* The same, but it leaves a failure to the caller, for machine_fail(). */
int machine_try_open(struct machine *machine, const struct options *options,
		     struct accel_error **error);

/* For a caller that has opened the context itself: lists and selects, and prints nothing. */
int machine_list(struct machine *machine, const struct options *options,
		 struct accel_error **error);

/* As fail_with(), after the inventory's problems: a source that failed may be the cause. */
enum exit_status machine_fail(const struct machine *machine, struct accel_error *error);

/* Narrows the query to the selection, if there is one. */
int machine_narrow_query(const struct machine *machine, struct accel_query *query,
			 struct accel_error **error);

/* Opens the machine, does the work and closes it. */
enum exit_status with_machine(const struct options *options,
			      enum exit_status (*work)(const struct machine *machine,
						       const struct options *options));

/* problems_finish(), for the inventory's problems. */
enum exit_status machine_finish(const struct machine *machine, const struct options *options,
				enum exit_status status);

void machine_print_empty(const struct machine *machine);

/*
 * One line on standard error, with anything that could steer a terminal taken out. Commands, paths
 * and the user's words stand in quotes, and advice follows a semicolon. The usual forms are
 * "--flag takes WHAT, not 'word'", "'command' needs WHAT" and "cannot DO 'place': cause".
 */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_problem(const struct accel_error *problem);

/* Complains of the error, frees it, and returns the status that it calls for. */
enum exit_status fail_with(struct accel_error *error);

/* Flushes standard output. Complains and returns false if any of it could not be written. */
bool flush_stdout(void);

/* For before work that could not be done again. Complains if the file could not be written. */
bool can_write(const char *path);

/* Ends the program if the pointer is NULL. */
void *check_alloc(void *allocated) __attribute__((returns_nonnull));
