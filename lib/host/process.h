/* SPDX-License-Identifier: MIT */
/* The earlier name of this header. */
#pragma once

#include "platform/platform.h"
