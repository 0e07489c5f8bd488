/* SPDX-License-Identifier: MIT */
/* Which devices an export holds, and why not the others. */
#pragma once

#include "export/format.h"

/* Fills in state->chosen from the selection, or else from the inventory. Returns 0 or -1. */
int export_choose_devices(struct export_state *state, const struct accel_inventory *inventory,
			  const struct accel_selection *selection, struct accel_error **error);
