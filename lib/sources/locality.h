/* SPDX-License-Identifier: MIT */
/* Which NUMA node and CPUs are near a device. */
#pragma once

#include "model/cpuset.h"
#include "sources/sysfs.h"

/* From a device's sysfs directory. Neither is inferred from the other. */
void locality_describe(const struct directory *device);

/* An empty set is unknown. */
void emit_cpus(struct sink *sink, const struct cpuset *cpus);
