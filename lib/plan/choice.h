/* SPDX-License-Identifier: MIT */
/* What a choice keeps besides what its users see. */
#pragma once

#include <accelctl/pick.h>
#include <accelctl/process.h>

/* Those that it went by; NULL if the request had no use for them. */
const struct accel_processes *choice_processes(const struct accel_choice *choice);
