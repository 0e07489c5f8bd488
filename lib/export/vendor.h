/* SPDX-License-Identifier: MIT */
/* What the exports do differently for one vendor. Each function may be NULL. */
#pragma once

#include "export/edits.h"

struct export_vendor {
	const char *name;
	const char *gres_flag; /* makes Slurm set the vendor's visibility variable */

	/* False for a device that the flag's variable does not cover. */
	bool (*uses_gres_flag)(const struct accel_device *device);

	/* Why so many device files are too few, as a phrase that follows "device N"; or NULL. */
	const char *(*check_file_count)(const struct accel_device *device, size_t count);

	/* A vendor has both of these or neither. The driver's version may be NULL. */
	bool (*needs_driver_files)(const struct accel_device *device);
	void (*add_driver_files)(struct export_state *state, struct edits *edits,
				 const char *version);
};

extern const struct export_vendor nvidia_export, amd_export, intel_export;
