/* SPDX-License-Identifier: MIT */
/* Which of the bus's devices a context opens, and which of those it wakes. */
#pragma once

#include "core/context.h"

/* After the first scan of the bus: takes up the config's devices. False if memory ran out. */
bool scope_resolve(struct accel_context *context);

/* False if one of them is not on the bus. */
bool scope_add(const struct accel_context *context, struct scope *scope,
	       const struct accel_selection *selection);

/* Sets the use of each of the context's bus devices. Returns whether any has changed. */
bool scope_apply(struct accel_context *context);

/*
 * Whether all devices must be opened after all: the inventory has some that the bus lacks, so that
 * an index may mean another, or a device's health cannot be judged without its siblings.
 */
bool scope_is_in_doubt(const struct accel_context *context);

/* Marks the devices that were left alone. */
void scope_mark(const struct accel_context *context, struct accel_inventory *inventory);
