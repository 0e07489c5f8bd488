/* SPDX-License-Identifier: MIT */
/*
 * Putting one inquiry to the sources of many devices at once. The caller holds the context's lock.
 */
#pragma once

#include "core/context.h"

/* What one source said of one device. It lasts until the context's next task. */
struct response {
	/*
	 * Fresh if it answered, and unsupported if it does not know the device or such inquiries.
	 */
	enum accel_status status;
	const struct attribute_list *attributes;
	const struct reply *replies;
	size_t reply_count;
};

/*
 * The device is a whole one, of the context's latest inventory. One that is not awake is not asked.
 */
void source_request_post(struct accel_context *context, const struct accel_device *device,
			 enum source_id source_id, const struct source_request *request);

/* Waits for all that were posted. False if memory ran out. */
bool source_requests_wait(struct accel_context *context);

/* Call once for each that was posted. Adds its problems to the list; false if memory ran out. */
bool source_request_collect(struct accel_context *context, const struct accel_device *device,
			    enum source_id source_id, enum request_kind kind,
			    struct response *response, struct error_list *problems);
