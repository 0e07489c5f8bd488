/* SPDX-License-Identifier: MIT */
/* The calls that alloc_fail.c makes, each of which writes its result as text. */
#pragma once

#include <accelctl/accelctl.h>

struct outcome {
	bool failed;
	bool out_of_memory; /* its error, or one of its problems, says so */
	const char *damage; /* what it did to the machine that it must not, or NULL */
	char answer[16384];
};

struct call {
	const char *name;
	void (*make)(struct accel_context *context, struct outcome *outcome,
		     struct accel_error **error);

	/* These come before and after it, and their allocations succeed. Either may be NULL. */
	void (*prepare)(struct accel_context *context);
	void (*check_after)(struct accel_context *context, struct outcome *outcome);
};

/* Each ends with one that has no name. */
extern const struct call reading_calls[], changing_calls[];

extern struct accel_config *config;
extern char **setting_files;
extern bool keeps_failing;

__attribute__((format(printf, 2, 3))) void append_answer(struct outcome *outcome,
							 const char *format, ...);
void note_error(struct outcome *outcome, const struct accel_error *error);
