/* SPDX-License-Identifier: MIT */
/* Why this process may not use a device node. */
#pragma once

#include "host/host.h"

/* Whether the node's permissions let us in, and a device cgroup then refuses. */
bool host_cgroup_denies(struct host *host, const char *node);
