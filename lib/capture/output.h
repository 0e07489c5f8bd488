/* SPDX-License-Identifier: MIT */
/* A capture's file, written in one piece or many. The helper masks each and makes lines of it. */
#pragma once

#include "core/core.h"
#include "host/helper_request.h"

struct capture_output {
	char *path; /* NULL if there is no output */
	bool masked;
	file_handle file;    /* NO_HANDLE before the first piece, and after the last */
	struct buffer state; /* the helper's, between pieces */
	int64_t readings;    /* in the file */
	bool has_file;	     /* the first piece was written */
	bool is_full;	     /* so some readings were left out */
	bool has_ended;	     /* also by a failed write, since that may have cut a line */
};

/* Each returns 0 or -1. The file at the path stays as it is until the first piece is written. */
int output_init(struct capture_output *output, const char *path, bool masked,
		struct accel_error **error);
int output_write(struct capture_output *output, const struct accel_config *config,
		 const struct buffer *entries, enum capture_ending ending,
		 struct accel_error **error);

/* A file that has not ended is left cut short. */
void output_release(struct capture_output *output);
