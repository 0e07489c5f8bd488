/* SPDX-License-Identifier: MIT */
#include "model/reading.h"

#include <math.h>

/* hwmon has the tachometer; libraries tend to report the speed that was asked for. */
#define KERNEL_KNOWS_BEST (FIELD(FAN_RPM) | FIELD(FAN_PERCENT))

/*
 * Level Zero reads only half of the kernel's throttle reasons, and says "none" for the rest. Its
 * energy counts whole joules on some cards and wraps on others, and the kernel's does neither.
 */
#define KERNEL_BEATS_LEVEL_ZERO (FIELD(THROTTLE_REASONS) | FIELD(ENERGY) | FIELD(POWER))

int status_rank(enum accel_status status)
{
	static const int ranks[] = {
		[ACCEL_STATUS_UNSUPPORTED] = 0, [ACCEL_STATUS_UNAVAILABLE] = 1,
		[ACCEL_STATUS_DENIED] = 2,	[ACCEL_STATUS_ASLEEP] = 3,
		[ACCEL_STATUS_TIMEOUT] = 4,	[ACCEL_STATUS_LOST] = 5,
		[ACCEL_STATUS_SEEDED] = 6,	[ACCEL_STATUS_STALE] = 7,
		[ACCEL_STATUS_FRESH] = 8,
	};

	return ranks[status];
}

static bool outranks(const struct accel_reading *candidate, const struct accel_reading *current,
		     enum accel_field field)
{
	int lead = status_rank(candidate->status) - status_rank(current->status);

	if (lead)
		return lead > 0;
	if (candidate->status == ACCEL_STATUS_UNSUPPORTED)
		return false;
	if (current->source_id != SOURCE_DRIVERS)
		return true;
	if (candidate->source_id == SOURCE_LEVEL_ZERO &&
	    (FIELD_BIT(field) & KERNEL_BEATS_LEVEL_ZERO))
		return false;
	return !(FIELD_BIT(field) & KERNEL_KNOWS_BEST);
}

static bool set_has_value(const struct reading_set *set, enum accel_field field)
{
	return (set->given & FIELD_BIT(field)) && reading_has_value(&set->of[field]);
}

/* Sources disagree on what a total includes, so one's use never goes with another's total. */
static void pair_memory(struct accel_reading merged[FIELD_COUNT], enum accel_field used,
			enum accel_field total, const struct reading_set *const *sets,
			size_t set_count)
{
	if (!reading_has_value(&merged[used]) || !reading_has_value(&merged[total]))
		return;
	if (merged[used].source_id != merged[total].source_id) {
		for (size_t i = 0; i < set_count; i++) {
			if (set_has_value(sets[i], used) && set_has_value(sets[i], total)) {
				merged[used] = sets[i]->of[used];
				merged[total] = sets[i]->of[total];
			}
		}
	}
	if (merged[used].source_id != merged[total].source_id ||
	    merged[used].value > merged[total].value)
		merged[used].status = ACCEL_STATUS_UNAVAILABLE;
}

void readings_merge(struct accel_reading merged[FIELD_COUNT], field_set wanted,
		    const struct reading_set *const *sets, size_t set_count,
		    struct accel_reading fallback)
{
	enum accel_field field;
	field_set answered = 0;

	for (size_t i = 0; i < FIELD_COUNT; i++)
		merged[i] = fallback;
	for (size_t i = 0; i < set_count; i++) {
		for_each_field(field, sets[i]->given & wanted)
			if (outranks(&sets[i]->of[field], &merged[field], field))
				merged[field] = sets[i]->of[field];
		answered |= sets[i]->given;
	}
	if (answered & FIELD(MEMORY_USED))
		pair_memory(merged, ACCEL_FIELD_MEMORY_USED, ACCEL_FIELD_MEMORY_TOTAL, sets,
			    set_count);
	if (answered & FIELD(SHARED_MEMORY_USED))
		pair_memory(merged, ACCEL_FIELD_SHARED_MEMORY_USED, ACCEL_FIELD_SHARED_MEMORY_TOTAL,
			    sets, set_count);
}

const char *accel_status_name(enum accel_status status)
{
	static const char *const names[] = {
		[ACCEL_STATUS_FRESH] = "fresh",
		[ACCEL_STATUS_SEEDED] = "seeded",
		[ACCEL_STATUS_STALE] = "stale",
		[ACCEL_STATUS_UNSUPPORTED] = "unsupported",
		[ACCEL_STATUS_UNAVAILABLE] = "unavailable",
		[ACCEL_STATUS_DENIED] = "denied",
		[ACCEL_STATUS_ASLEEP] = "asleep",
		[ACCEL_STATUS_TIMEOUT] = "timeout",
		[ACCEL_STATUS_LOST] = "lost",
	};

	return NAME_IN(names, status);
}

enum accel_status accel_reading_get_status(const struct accel_reading *reading)
{
	return reading->status;
}

double accel_reading_get_value(const struct accel_reading *reading)
{
	return reading_has_value(reading) ? reading->value : NAN;
}

const char *accel_reading_get_source(const struct accel_reading *reading)
{
	return source_name(reading->source_id);
}

double accel_reading_get_age(const struct accel_reading *reading)
{
	return reading_has_value(reading) ? reading->age_seconds : NAN;
}
