/* SPDX-License-Identifier: MIT */
/* A list of changes to a container: device files, mounts and variables. */
#pragma once

#include "export/device_files.h"
#include "export/format.h"

enum edit_type {
	EDIT_DEVICE_FILE,
	EDIT_MOUNT, /* of one file, read-only */
	EDIT_VARIABLE,
};

struct edit {
	enum edit_type type;
	char text[MAX_PLAIN_PATH_BYTES + 1]; /* a path on the host, or NAME=VALUE */
	char target[128];		     /* a mount's path in the container */
};

struct edits {
	struct edit *items;
	size_t count;
};

/* Skips a duplicate. Only a mount has a target. */
void edits_add(struct export_state *state, struct edits *edits, enum edit_type type,
	       const char *text, const char *target);

void edits_release(struct edits *edits);
