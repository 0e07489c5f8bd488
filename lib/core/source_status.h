/* SPDX-License-Identifier: MIT */
/* How each source fared, for a sample to tell. */
#pragma once

#include "core/context.h"
#include "model/sample.h"

void fill_source_status(struct accel_context *context, struct accel_sample *sample);
