/* SPDX-License-Identifier: MIT */
#include "model/counter.h"

/* A coarse busy-time counter can overshoot a short interval this far without being wrong. */
#define MAX_OVERSHOOT_PERCENT 400

static double range_of(const struct measurement *now)
{
	return 2 * (double)(UINT64_C(1) << (now->width - 1));
}

static bool is_percentage(const struct measurement *now)
{
	return accel_field_get_unit(now->field) == ACCEL_UNIT_PERCENT;
}

static bool is_plausible(const struct measurement *now, double rate)
{
	if (is_percentage(now))
		return rate <= MAX_OVERSHOOT_PERCENT;
	if (now->field == ACCEL_FIELD_ENERGY)
		return field_is_plausible(ACCEL_FIELD_POWER, rate);
	return field_is_plausible(now->field, rate);
}

/* A fall is a wrap only if the width is known and the rate that it implies could be real. */
static bool find_rate(const struct counter *counter, const struct measurement *now, double *rate)
{
	uint64_t change = now->count - counter->count;

	if (!counter->started || now->time_ns <= counter->time_ns)
		return false;
	if (now->count < counter->count) {
		uint64_t mask = now->width ? UINT64_MAX >> (64 - now->width) : 0;

		if (counter->count > mask)
			return false;
		change &= mask;
	}
	*rate = (double)change * now->value * (double)SECOND /
		(double)(now->time_ns - counter->time_ns);
	return is_plausible(now, *rate);
}

static double reading_of(const struct measurement *now, double rate)
{
	if (is_percentage(now) && rate > 100)
		rate = 100;
	return now->form == FORM_IDLE ? 100 - rate : rate;
}

static void advance(struct counter *counter, const struct measurement *now)
{
	counter->has_rate = find_rate(counter, now, &counter->rate);
	if (now->count < counter->count)
		counter->wrapped = counter->has_rate ? counter->wrapped + range_of(now) : 0;
	counter->has_moved |= counter->started && now->count != counter->count;
	counter->count = now->count;
	counter->time_ns = now->time_ns;
	counter->started = true;
}

struct counter_result counter_update(struct counter *counter, const struct measurement *now)
{
	uint64_t elapsed = now->time_ns - counter->time_ns;
	bool too_soon = counter->started && elapsed < MIN_RATE_NS && now->count >= counter->count;

	if (!too_soon)
		advance(counter, now);
	if (now->form == FORM_TOTAL)
		return (struct counter_result){ .status = ACCEL_STATUS_FRESH,
						.value = (counter->wrapped + (double)now->count) *
							 now->value,
						.age_seconds = 0 };
	if (!counter->has_rate)
		return (struct counter_result){ .status = ACCEL_STATUS_SEEDED };
	if (too_soon)
		return (struct counter_result){ .status = ACCEL_STATUS_STALE,
						.value = reading_of(now, counter->rate),
						.age_seconds = (double)elapsed / (double)SECOND };
	return (struct counter_result){ .status = ACCEL_STATUS_FRESH,
					.value = reading_of(now, counter->rate),
					.age_seconds = 0 };
}
