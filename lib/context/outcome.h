/* SPDX-License-Identifier: MIT */
/* How each source fared, for a sample to tell. */
#pragma once

#include "context/context.h"
#include "model/sample.h"

void outcomes_fill(struct accel_context *context, struct accel_sample *sample);
