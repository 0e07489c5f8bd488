/* SPDX-License-Identifier: MIT */
/* Where a value came from. The order is the rank: a later origin outranks an earlier one. */
#pragma once

enum source_id {
	SOURCE_BUS,	/* what the kernel's PCI and platform cores know */
	SOURCE_TOOLS,	/* vendors' tools, and saved files */
	SOURCE_DRIVERS, /* what each device's kernel driver knows */
	SOURCE_CUDA,
	SOURCE_LEVEL_ZERO,
	SOURCE_NVML,
	SOURCE_COUNT,
	SOURCE_NONE = SOURCE_COUNT,
};

/* The name that users see, in which both parts of the kernel are "kernel". NULL for none. */
const char *source_name(enum source_id source_id);
