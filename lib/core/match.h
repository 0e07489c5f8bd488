/* SPDX-License-Identifier: MIT */
/*
 * Joining a session's slots to the inventory, and drawing conclusions from what it does not say: a
 * GPU that NVML leaves out may be another container's, or lost, or NVML may be down.
 */
#pragma once

#include "core/context.h"

/* False if memory ran out. */
bool match_session(const struct accel_context *context, const struct session *session,
		   struct accel_inventory *inventory);
