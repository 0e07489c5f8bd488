/* SPDX-License-Identifier: MIT */
#include "model/source_id.h"

#include "util/base.h"

const char *source_name(enum source_id source_id)
{
	static const char *const names[SOURCE_COUNT] = {
		[SOURCE_BUS] = "kernel", [SOURCE_DRIVERS] = "kernel",
		[SOURCE_CUDA] = "cuda",	 [SOURCE_LEVEL_ZERO] = "level-zero",
		[SOURCE_NVML] = "nvml",	 [SOURCE_TOOLS] = "tools",
	};

	return NAME_IN(names, source_id);
}
