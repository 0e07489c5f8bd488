/* SPDX-License-Identifier: MIT */
/* Running every check. */
#pragma once

#include <accelctl/doctor.h>

#include "core/core.h"
#include "model/query.h"
#include "model/sample.h"

/* Of a sample of every field, which the diagnosis does not keep. */
struct accel_diagnosis *diagnose(struct accel_context *context, const struct accel_sample *sample,
				 struct accel_error **error);
