/* SPDX-License-Identifier: MIT */
/* Opening the machine that the options name, and choosing its devices. */
#pragma once

#include "options.h"

/* A context, its inventory, and the devices that --devices chose. */
struct machine {
	struct accel_context *context;
	struct accel_inventory *inventory;
	struct accel_selection *selection; /* NULL without --devices */
};

/* NULL if an option is wrong. */
struct accel_config *machine_configure(const struct options *options, struct accel_error **error);

/* Prints an error if it fails. The machine must be closed either way. */
enum exit_status machine_open(struct machine *machine, const struct options *options);
void machine_close(struct machine *machine);

/* The same, but it leaves a failure to the caller, for machine_fail(). */
int machine_try_open(struct machine *machine, const struct options *options,
		     struct accel_error **error);

/* Its two halves, for a caller that has work to do before any driver is asked. */
int machine_connect(struct machine *machine, const struct options *options,
		    struct accel_error **error);
int machine_load(struct machine *machine, const struct options *options,
		 struct accel_error **error);

/* For a caller that has opened the context itself: lists and selects, and prints nothing. */
int machine_list(struct machine *machine, const struct options *options,
		 struct accel_error **error);

/* With --verbose, as machine_load() does. */
void machine_print_diagnostics(const struct accel_inventory *inventory,
			       const struct options *options);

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
