/* SPDX-License-Identifier: MIT */
/* Reading what vendors' tools print, and Slurm's fake_gpus.conf, into facts. */
#pragma once

#include "model/fact.h"

/* Why a text was refused. */
struct parse_error {
	size_t line; /* from 1; 0 if it concerns the text as a whole */
	char message[512];
};

/* Both fill it in, and return false. */
bool parse_fail(struct parse_error *error, size_t line, const char *format, ...) PRINTF_LIKE(3);
bool parse_fail_no_memory(struct parse_error *error);

/*
 * Turns a file, as it was really saved, into UTF-8 with plain newlines and no terminal codes. Every
 * line keeps its number. The text is the caller's to free; NULL means that the file was refused.
 */
char *clean_text(const char *bytes, size_t size, struct parse_error *error);

/* Where the facts go. */
struct fact_output {
	/* Begins the next device. The sink that it returned before is then no longer used. */
	struct sink *(*next_device)(struct fact_output *output);
	struct sink *warnings; /* takes problems that concern no one device */
};

struct format_hints {
	const char *format;  /* the name of one; NULL to go by content */
	const char *columns; /* of a CSV with no header; may be NULL */
};

/*
 * Reads a clean text, which it may alter, and begins at most MAX_DEVICES devices. Returns the
 * format's name, or NULL if the text was refused, in which case the facts so far mean nothing.
 */
const char *formats_read(char *text, const struct format_hints *hints, struct fact_output *output,
			 struct parse_error *error);
