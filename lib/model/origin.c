/* SPDX-License-Identifier: MIT */
#include "model/origin.h"

#include "model/base.h"

const char *origin_name(enum origin origin)
{
	static const char *const names[ORIGIN_COUNT] = {
		[ORIGIN_BUS] = "kernel", [ORIGIN_DRIVERS] = "kernel",
		[ORIGIN_CUDA] = "cuda",	 [ORIGIN_LEVEL_ZERO] = "level-zero",
		[ORIGIN_NVML] = "nvml",	 [ORIGIN_TOOLS] = "tools",
	};

	return NAME_IN(names, origin);
}
