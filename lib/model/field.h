/* SPDX-License-Identifier: MIT */
/* Sets of fields, and what is known about each field beyond the public header. */
#pragma once

#include <accelctl/field.h>

#include "util/base.h"

#define FIELD_COUNT (ACCEL_FIELD_RECOVERY_ACTION + 1)

typedef uint64_t field_set;
_Static_assert(FIELD_COUNT < 64, "a field_set holds every field");

#define FIELD_BIT(field) ((field_set)1 << (field))
#define FIELD(name) FIELD_BIT(ACCEL_FIELD_##name)

static inline bool field_set_pop(field_set *set, enum accel_field *field)
{
	if (!*set)
		return false;
	*field = (enum accel_field)__builtin_ctzll(*set);
	*set &= *set - 1;
	return true;
}

#define for_each_field(field, set) for (field_set rest = (set); field_set_pop(&rest, &(field));)

field_set field_set_default(void);

/* Whether real hardware could give this value. Sentinels and garbage fail. */
bool field_is_plausible(enum accel_field field, double value);
