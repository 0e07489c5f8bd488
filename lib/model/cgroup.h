/* SPDX-License-Identifier: MIT */
/* What /proc/PID/cgroup tells of a process, in either version of cgroups. */
#pragma once

#include "util/base.h"

/* Each is empty if it is unknown. */
struct cgroup {
	char path[1024]; /* in the hierarchy that tells most */
	char job[24];
	char container[72];
	char pod[40];
};

void cgroup_parse(const char *text, struct cgroup *cgroup);

/* Whether the process is at or below this path, in any hierarchy. */
bool cgroup_is_within(const char *text, const char *path);
