/* SPDX-License-Identifier: MIT */
/* Which sources a machine needs now, going by what the bus shows. */
#pragma once

#include "core/context.h"

enum source_need need_of(const struct accel_context *context, enum source_id source_id);

/* Why a source is not needed, supposing that it is not. */
const char *need_explain_none(const struct accel_context *context, enum source_id source_id);

/* Whether the source can be left out: if NVML does its part or, once NVML has spoken, as it did. */
bool can_defer(const struct accel_context *context, enum source_id source_id, bool after_primary);

/* Whether the source must run in a worker although the config does not ask for one. */
bool need_worker(const struct accel_context *context, enum source_id source_id);

/* A library sees the machine as it was at its start. This number changes when that is outdated. */
uint64_t device_set_hash(const struct accel_context *context, enum source_id source_id);

/*
 * Whether a device of the latest inventory lacks what its vendor's tool could tell, or has it so.
 */
bool need_tool(const struct accel_context *context, const struct accel_device *device);
