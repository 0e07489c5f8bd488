/* SPDX-License-Identifier: MIT */
/* What other features need of the exports. */
#pragma once

#include <accelctl/export.h>

/* Reads all that any export would, so that a capture holds it. Returns 0 or -1. */
int export_touch(struct accel_context *context, const struct accel_inventory *inventory,
		 struct accel_error **error);
