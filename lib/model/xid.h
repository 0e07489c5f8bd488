/* SPDX-License-Identifier: MIT */
/* NVIDIA's XID codes. */
#pragma once

#include <accelctl/health.h>

struct xid {
	int code;
	enum accel_response response;
	const char *meaning;
};

/* Never NULL: a code that we do not know is one to investigate. */
const struct xid *xid_find(int64_t code);
