/* SPDX-License-Identifier: MIT */
/*
 * A capture holds what was read from a machine. Any context can open one in that machine's place,
 * with this release or a later one, and needs no vendor's library for it.
 */
#ifndef ACCELCTL_CAPTURE_H
#define ACCELCTL_CAPTURE_H

#include <accelctl/sample.h>

struct accel_capture;

/*
 * Opens the machine of a config, which may be NULL, and records its listing. One thread at a time.
 */
ACCEL_API struct accel_capture *accel_capture_begin(const struct accel_config *config,
						    struct accel_error **error);
ACCEL_API void accel_capture_free(struct accel_capture *capture);

/* Records one reading of everything, and returns it. A rate needs two. */
ACCEL_API struct accel_sample *accel_capture_read(struct accel_capture *capture,
						  struct accel_error **error);

/*
 * Writes the file in one step. Masking replaces host and user names, serial numbers and command
 * lines. Returns how many readings it holds, which is fewer than were taken only if more would pass
 * the limit on a saved file's size; or -1.
 */
ACCEL_API int64_t accel_capture_save(struct accel_capture *capture, const char *path, bool masked,
				     struct accel_error **error);

#endif
