/* SPDX-License-Identifier: MIT */
/* The table of runtimes. */
#pragma once

#include "visibility/runtime_rules.h"

#define RUNTIME_COUNT (ACCEL_RUNTIME_TENSTORRENT + 1)

/* NULL past the last. */
const struct runtime *runtime_get(enum accel_runtime runtime);
