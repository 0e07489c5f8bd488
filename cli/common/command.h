/* SPDX-License-Identifier: MIT */
/* The tables that describe a program, its commands and their flags. */
#pragma once

#include "cli.h"

struct options;

/* One that only some commands have. A name takes a value in all of them, or in none. */
struct flag {
	const char *name;
	bool takes_value;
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

struct program {
	const struct command *const *commands; /* up to a NULL; the first is the default */
	void (*print_help)(void);
};
