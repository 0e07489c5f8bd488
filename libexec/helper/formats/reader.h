/* SPDX-License-Identifier: MIT */
/* What the readers of all formats share: a place in the text, and ways to answer. */
#pragma once

#include <accelctl/inventory.h>

#include "formats.h"

/* Far above any real file; they bound what a corrupt one can cost. */
#define MAX_LINES 2000000
#define MAX_NESTING_DEPTH 64

#define BLANKS " \t"

enum format {
	FORMAT_NVIDIA_CSV,
	FORMAT_NVIDIA_XML,
	FORMAT_NVIDIA_TEXT,
	FORMAT_NVIDIA_TOPO,
	FORMAT_AMD_SMI,
	FORMAT_HL_SMI,
	FORMAT_TT_SMI,
	FORMAT_NEURON_LS,
	FORMAT_SLURM,
	FORMAT_UNKNOWN
};

struct reader {
	const char *whole; /* the text, with whatever stands above the data */
	char *rest;
	size_t line; /* how many lines precede the rest, and so the number of the last taken */
	bool unterminated;  /* that line had no newline, so it may have been cut */
	enum format format; /* if unknown, a reader of several formats settles it */
	const char *columns;
	struct fact_output *output;
	struct parse_error *error;
	size_t device_count;
	size_t process_count;
	size_t warning_count;
};

/* Ends the next line in place and returns it; NULL after the last. */
char *take_line(struct reader *reader);

/* Moves on to a later place in the text. */
void skip_to(struct reader *reader, char *place);

/* Checks that nothing but a prompt or a message follows a document. */
bool expect_end(struct reader *reader);

/* Returns false, as refuse() does. */
bool fail_too_many_devices(struct reader *reader, size_t line);

void warn_at(struct reader *reader, size_t line, const char *format, ...) PRINTF_LIKE(3);

/* The vendor may be NULL. The caller has seen to it that there are not too many. */
struct sink *begin_device(struct reader *reader, const char *vendor, enum accel_kind kind);

char *trim(char *text);
bool is_blank(const char *line);

/* Whether the line is a shell's prompt or a program's warning, and so no data. */
bool is_noise(const char *line);

/* Whether it is a tool's way to say that it works and has found nothing. */
bool says_no_devices(const char *line);

/* Each kind of text has a test for its first line, and a reader that starts at that line. */
bool csv_detect(const char *line, const struct reader *reader);
bool csv_read(struct reader *reader);
bool json_detect(const char *line, const struct reader *reader);
bool json_read(struct reader *reader);
bool nvidia_text_detect(const char *line, const struct reader *reader);
bool nvidia_text_read(struct reader *reader);
bool nvidia_topo_detect(const char *line, const struct reader *reader);
bool nvidia_topo_read(struct reader *reader);
bool nvidia_xml_detect(const char *line, const struct reader *reader);
bool nvidia_xml_read(struct reader *reader);
bool slurm_detect(const char *line, const struct reader *reader);
bool slurm_read(struct reader *reader);

/* Whether the line looks like a row of a CSV, whatever its columns. */
bool csv_is_row(const char *line);
