/* SPDX-License-Identifier: MIT */
/* Processes of the machine that we run on. Failures are negative errno values. */
#pragma once

#include "util/cpuset.h"

/* The CPUs that this process may use, and those that another may. */
int process_get_cpus(struct cpuset *cpus);
int process_set_cpus(int pid, const struct cpuset *cpus);

/* The nanoseconds for which all its threads have run, or 0 if that cannot be told. */
uint64_t process_cpu_time(int pid);
