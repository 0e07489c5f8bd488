/* SPDX-License-Identifier: MIT */
/* The requests of accelctl-helper (see host/helper_request.h). Each appends its reply's values. */
#pragma once

#include "formats/formats.h"
#include "host/helper_request.h"

/* Each returns false and sets the error if it fails. An empty format or column list means none. */
bool handle_read(struct value_reader file, const char *format, const char *columns,
		 struct buffer *answer, struct parse_error *error);
bool handle_parse(struct value_reader output, struct buffer *answer, struct parse_error *error);
bool handle_write(struct value_reader input, bool masked, struct buffer *answer,
		  struct parse_error *error);
void handle_run(uint64_t milliseconds, const char *command, char **arguments,
		struct buffer *answer);

/* Ends the program if the pointer is NULL. */
static inline __attribute__((returns_nonnull)) void *check_alloc(void *allocated)
{
	if (!allocated)
		exit(EXIT_FAILURE);
	return allocated;
}
