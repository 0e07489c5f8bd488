/* SPDX-License-Identifier: MIT */
/* What the library needs of the machine that it runs on, whichever machine it describes. */
#pragma once

#include "util/base.h"

/* Nanoseconds on a clock that never steps. */
uint64_t clock_now(void);
double clock_unix_time(void);

/* A signal may end it early. */
void clock_sleep(uint64_t nanoseconds);

/* NULL if unset or empty, and in a set-id program. */
const char *environment_get(const char *name);

/* All of it, as "NAME=VALUE" up to a NULL. It may be NULL itself. */
const char *const *environment_entries(void);

long process_id(void);

/* A read-only file in memory, such as a database of names. */
struct mapping {
	const char *data;
	size_t size;
};

bool mapping_open(struct mapping *mapping, const char *path);
void mapping_close(struct mapping *mapping);
