/* SPDX-License-Identifier: MIT */
/* The calls that starve.c makes, each of which puts its answer into words. */
#pragma once

#include <accelctl/accelctl.h>

struct outcome {
	bool failed;
	bool ran_out; /* its error, or one of its problems, says so */
	char answer[16384];
};

struct call {
	const char *name;
	void (*make)(struct accel_context *context, struct outcome *outcome,
		     struct accel_error **error);
	bool is_later; /* the context has sampled before, which another call covers */
};

extern const struct call calls[];
extern struct accel_config *config;

__attribute__((format(printf, 2, 3))) void say(struct outcome *outcome, const char *format, ...);
void note_error(struct outcome *outcome, const struct accel_error *error);
