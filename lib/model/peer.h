/* SPDX-License-Identifier: MIT */
/* What one device can do with another's memory, packed into an attribute's number. */
#pragma once

#include "util/base.h"

#define MAX_PEER_RANK 0xfffe

/* From and to are CUDA's ordinals. The others are -1 where unknown. */
struct peer {
	int from, to;
	int access, atomics, rank;
};

int64_t peer_pack(struct peer peer);
