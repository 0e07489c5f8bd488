/* SPDX-License-Identifier: MIT */
/* Which NUMA node and CPUs are near a device. */
#pragma once

#include "sources/linux/sysfs.h"
#include "util/cpuset.h"

/* From a device's sysfs directory. Neither is inferred from the other. */
void locality_describe(const struct directory *device);

/* An empty set is unknown. */
void emit_cpus(struct sink *sink, const struct cpuset *cpus);
