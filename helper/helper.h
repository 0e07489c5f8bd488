/* SPDX-License-Identifier: MIT */
/* The errands of accelctl-helper (see host/errand.h). Each appends its answer's values. */
#pragma once

#include "formats/formats.h"
#include "host/errand.h"

/* Each returns false, with the refusal, if it fails. An empty format or list of columns is none. */
bool errand_read(struct values file, const char *format, const char *columns, struct buffer *answer,
		 struct refusal *refusal);
bool errand_parse(struct values output, struct buffer *answer, struct refusal *refusal);
bool errand_write(struct values recording, bool masked, struct buffer *answer,
		  struct refusal *refusal);
void errand_run_tool(uint64_t milliseconds, const char *command, char **arguments,
		     struct buffer *answer);

/* Ends the program if the pointer is NULL. */
void *must_have(void *allocated) __attribute__((returns_nonnull));
