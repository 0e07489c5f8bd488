/* SPDX-License-Identifier: MIT */
#include "model/field_set.h"

struct field_set field_set_all(void)
{
	struct field_set set = { 0 };

	for (unsigned field = 0; field < FIELD_COUNT; field++)
		field_set_add(&set, field);
	return set;
}

struct field_set field_set_default(void)
{
	struct field_set set = { 0 };

	for (unsigned field = 0; field < FIELD_COUNT; field++)
		if (field_table[field].tier != ACCEL_TIER_ON_REQUEST)
			field_set_add(&set, field);
	return set;
}
