/* SPDX-License-Identifier: MIT */
/* Why this process may not use a device file. */
#pragma once

#include "host/host.h"

/* Whether the file's permissions allow access, and a device cgroup then refuses. */
bool host_cgroup_denies(struct host *host, const char *path);
