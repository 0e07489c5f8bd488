/* SPDX-License-Identifier: MIT */
/* What a container must be given in order to use some devices. */
#pragma once

#include "export/export.h"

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

/* These add nothing twice. A target goes with a mount alone. */
void edits_add(struct export_state *state, struct edits *edits, enum edit_type type,
	       const char *text, const char *target);
void edits_add_own(struct export_state *state, struct edits *edits,
		   const struct accel_device *device);

/* What the device has in common with the others of its driver: control nodes and libraries. */
void edits_add_shared(struct export_state *state, struct edits *edits,
		      const struct accel_device *device);
bool devices_share_edits(const struct accel_device *a, const struct accel_device *b);

void edits_add_nvidia_driver(struct export_state *state, struct edits *edits, const char *version);
void edits_release(struct edits *edits);
