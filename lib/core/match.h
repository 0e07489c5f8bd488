/* SPDX-License-Identifier: MIT */
/*
 * Joining a source's devices to the inventory, and drawing conclusions from what it does not say: a
 * device that a library leaves out may be another container's, or lost, or the library may be down.
 */
#pragma once

#include "core/context.h"

/* The source is in use. False if memory ran out. */
bool match_source(const struct accel_context *context, const struct source *source,
		  struct accel_inventory *inventory);
