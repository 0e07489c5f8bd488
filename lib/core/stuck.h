/* SPDX-License-Identifier: MIT */
/*
 * Workers that earlier processes have killed, and that a driver still holds. While one is there,
 * its device is unresponsive, and is not asked again. See host/hung_calls.h.
 */
#pragma once

#include "core/context.h"

/* Before each scan: finds such workers, and later sees them end. False if memory ran out. */
bool stuck_update(struct accel_context *context);

/* The call that holds a worker for this device, or NULL. */
const struct hung_call *stuck_on_device(const struct accel_context *context, int64_t address);

/* The same for a source as a whole. */
const struct hung_call *stuck_in_source(const struct accel_context *context,
					const struct source *source);

/* Gives those devices their state, and the inventory its problems. False if memory ran out. */
bool stuck_mark(const struct accel_context *context, struct accel_inventory *inventory);

struct strbuf stuck_describe(const struct hung_call *call);

/* After the inventory is built: notes this context's own hung calls, for later processes. */
void stuck_note_hangs(struct accel_context *context);
