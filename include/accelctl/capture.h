/* SPDX-License-Identifier: MIT */
/*
 * A capture is a file that holds what was read from a machine. A context of this or any later
 * release can open it in place of that machine (see accel_config_set_machine()), and needs no
 * vendor's library for it.
 *
 * Either name the file first, with accel_capture_set_output(), and end with accel_capture_finish();
 * or write it afterwards, with accel_capture_save(). Only the first way suits a long capture: its
 * memory does not grow with the readings, and its file opens even if the program is killed.
 *
 * Only one thread at a time may use a struct accel_capture. Its functions block like those that
 * take a context.
 */
#ifndef ACCELCTL_CAPTURE_H
#define ACCELCTL_CAPTURE_H

#include <accelctl/sample.h>

struct accel_capture;

/*
 * Opens a machine in a context of its own, and records its list of devices.
 *
 * @param config As for accel_open(); may be NULL.
 * @return A capture to free with accel_capture_free(), or NULL with an error as for accel_open().
 */
ACCEL_API struct accel_capture *accel_capture_begin(const struct accel_config *config,
						    struct accel_error **error);

/*
 * Closes the capture's context and frees it. What was not saved is lost, and an output that was not
 * finished is left cut short.
 */
ACCEL_API void accel_capture_free(struct accel_capture *capture);

/*
 * Has each later accel_capture_read() write to a file, which runs accelctl-helper. The first such
 * write replaces the file in one step, and holds all that was recorded until then.
 *
 * @param masked As for accel_capture_save(). Nothing is written before it is masked.
 * @return 0, or -1 if the capture already has an output.
 */
ACCEL_API int accel_capture_set_output(struct accel_capture *capture, const char *path, bool masked,
				       struct accel_error **error);

/*
 * Records one reading of everything: all fields, links and processes. A rate needs two readings.
 *
 * @return That reading as a sample, to free with accel_sample_free(); or NULL. If the output
 *     cannot be written, the error is ACCEL_ERROR_SYSTEM, with EFBIG at a capture's size limit. The
 *     file has then ended, with the readings before this one.
 */
ACCEL_API struct accel_sample *accel_capture_read(struct accel_capture *capture,
						  struct accel_error **error);

/*
 * Ends the output's file, unless it has ended already. No reading can follow.
 *
 * @param cut_short Whether more readings were wanted; see accel_context_is_cut_short().
 * @return The number of readings in the file, or -1.
 */
ACCEL_API int64_t accel_capture_finish(struct accel_capture *capture, bool cut_short,
				       struct accel_error **error);

/*
 * Writes all that has been recorded to a file, atomically. It runs accelctl-helper. It is an error
 * for a capture that has an output.
 *
 * @param masked Whether to replace host names, user names, serial numbers and command lines.
 * @return The number of readings in the file, or -1. It is fewer than were taken only if more would
 *     exceed the size limit for a saved file.
 */
ACCEL_API int64_t accel_capture_save(struct accel_capture *capture, const char *path, bool masked,
				     struct accel_error **error);

#endif
