/* SPDX-License-Identifier: MIT */
/* What the files of the preloaded drivers share. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

struct text {
	char of[PATH_MAX + 64];
};

/* The path, with all from the last such part on replaced; or with an ending, if that is "". */
struct text beside(struct text path, const char *part, const char *ending);

/* The first line, or "". */
struct text contents(struct text path);
bool replace(struct text path, const char *text);

/* Whether the file belongs to a card that store_amdgpu.c drives. */
bool has_range(struct text path);

/* False if the driver would refuse it. */
bool store_beside_range(struct text path, const char *text);

#pragma GCC visibility pop
