/* SPDX-License-Identifier: MIT */
/* Where a child finds what its parent has passed. */
#pragma once

#include "platform/child.h"

#define CHANNEL_FD 3
#define FIRST_EXTRA_FD 4
#define CHILD_FD_COUNT (FIRST_EXTRA_FD + CHILD_EXTRA_HANDLES)

/* How many descriptors one message on the channel may carry. */
#define MAX_FDS_AT_ONCE 250
