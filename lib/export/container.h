/* SPDX-License-Identifier: MIT */
/* What a container must be given in order to use some devices. */
#pragma once

#include "export/edits.h"

/* The device's own device files. */
void edits_add_own(struct export_state *state, struct edits *edits,
		   const struct accel_device *device);

/* What the device has in common with the others of its driver: control files and libraries. */
void edits_add_shared(struct export_state *state, struct edits *edits,
		      const struct accel_device *device);
bool devices_share_edits(const struct accel_device *a, const struct accel_device *b);
