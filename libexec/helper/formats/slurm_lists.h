/* SPDX-License-Identifier: MIT */
/* Slurm's notations for a device's CPUs and for its files. */
#pragma once

#include "values.h"

#define MAX_FILES 256

/* A list such as "0-3,8", or "~" and a mask or a keyword, of CPUs below the limit. */
bool slurm_parse_cpus(const char *range, size_t limit, struct cpuset *cpus);

/* Emits each path of "/dev/nvidia0,/dev/cap[21-22]" as a device file, and alters the list. */
bool slurm_emit_files(char *list, struct sink *sink);
