/* SPDX-License-Identifier: MIT */
/* Every runtime's view of one inventory, for one process. */
#pragma once

#include "visibility/runtime.h"
#include "visibility/runtime_view.h"

struct accel_visibility {
	struct accel_inventory *inventory;
	struct process_env env;
	char *values[VAR_COUNT]; /* what env points to */
	char *printable[VAR_COUNT];
	bool *lacks_device_file;
	struct runtime_view views[RUNTIME_COUNT];
	bool asked_cuda;
};

/* By the rules alone. It copies what env points to. NULL if memory ran out. */
struct accel_visibility *visibility_new(const struct accel_inventory *inventory,
					const struct process_env *env);

/* Opens the devices that the context skips, if a variable of this process could mean one. */
int visibility_open_devices(struct accel_context *context, struct accel_error **error);

/* After that: what this process sees. It opens no more, so its ordinals may be wrong. */
struct accel_visibility *visibility_read_unordered(struct accel_context *context,
						   struct accel_error **error);
