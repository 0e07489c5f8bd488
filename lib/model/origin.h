/* SPDX-License-Identifier: MIT */
/* Where a value came from. The order is the rank: a later origin outranks an earlier one. */
#pragma once

enum origin {
	ORIGIN_BUS,	/* what the kernel's PCI and platform cores know */
	ORIGIN_TOOLS,	/* vendors' tools, and saved files */
	ORIGIN_DRIVERS, /* what each device's kernel driver knows */
	ORIGIN_CUDA,
	ORIGIN_LEVEL_ZERO,
	ORIGIN_NVML,
	ORIGIN_COUNT,
	ORIGIN_NONE = ORIGIN_COUNT,
};

/* The name that users see, in which both parts of the kernel are "kernel". NULL for none. */
const char *origin_name(enum origin origin);
