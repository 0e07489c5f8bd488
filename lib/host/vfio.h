/* SPDX-License-Identifier: MIT */
/* The earlier name of this header. */
#pragma once

#include "host/linux/vfio.h"
