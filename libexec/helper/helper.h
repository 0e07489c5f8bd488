/* SPDX-License-Identifier: MIT */
/* The errands of accelctl-helper (see host/helper_request.h). Each appends its answer's values. */
#pragma once

#include "formats/formats.h"
#include "host/helper_request.h"

/* Each returns false, with the refusal, if it fails. An empty format or list of columns is none. */
bool handle_read(struct value_reader file, const char *format, const char *columns,
		 struct buffer *answer, struct parse_error *error);
bool handle_parse(struct value_reader output, struct buffer *answer, struct parse_error *error);
bool handle_write(struct value_reader recording, bool masked, struct buffer *answer,
		  struct parse_error *error);
void handle_run(uint64_t milliseconds, const char *command, char **arguments,
		struct buffer *answer);

/* Ends the program if the pointer is NULL. */
void *check_alloc(void *allocated) __attribute__((returns_nonnull));
#define must_have check_alloc
