/* SPDX-License-Identifier: MIT */
/* The status of each source, for a sample to report. */
#pragma once

#include "core/context.h"
#include "model/sample.h"

void fill_source_status(const struct accel_context *context, struct accel_sample *sample);
