/* SPDX-License-Identifier: MIT */
/* Sets of CPUs, in the kernel's two notations. */
#pragma once

#include "util/buffer.h"

/* Twice what Linux can be built for. */
#define MAX_CPUS 16384

struct cpuset {
	uint64_t words[MAX_CPUS / 64];
};

void cpuset_add(struct cpuset *set, size_t cpu);
bool cpuset_has(const struct cpuset *set, size_t cpu);

/* "0-23,48-71" and "ff,00ffffff". False for anything else, and then the set is meaningless. */
bool cpuset_parse_list(struct cpuset *set, const char *text);
bool cpuset_parse_mask(struct cpuset *set, const char *text);

/* Appends the list form, which is empty for an empty set. */
void cpuset_format(const struct cpuset *set, struct buffer *out);
