/* SPDX-License-Identifier: MIT */
/* Whether something that is unknown of a device is unknown only because time ran out. */
#pragma once

#include "model/device.h"
#include "model/error.h"

/*
 * The first problem with this code that is about the device, or about the whole of a source that
 * should know it. NULL if there is none.
 */
const struct accel_error *problem_of_device(const struct error_list *problems,
					    enum accel_error_code code,
					    const struct accel_device *device);

/* Likewise, for a source that was slow or hung. */
const struct accel_error *timeout_of_device(const struct error_list *problems,
					    const struct accel_device *device);
