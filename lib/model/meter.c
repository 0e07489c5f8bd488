/* SPDX-License-Identifier: MIT */
#include "model/meter.h"

struct meter_counter {
	uint8_t field;
	uint16_t channel;
	int16_t partition;
	struct counter counter;
};

void meter_restart(struct meter *meter)
{
	meter->whole.given = 0;
	meter->energy_stands_still = false;
	for (size_t i = 0; i < meter->partition_count; i++)
		meter->partitions[i].given = 0;
}

static struct reading_set *find_set(struct meter *meter, int partition)
{
	if (partition == WHOLE_DEVICE)
		return &meter->whole;
	if ((size_t)partition >= meter->partition_count) {
		struct reading_set *sets =
			realloc(meter->partitions, ((size_t)partition + 1) * sizeof(*sets));

		if (!sets)
			return NULL;
		meter->partitions = sets;
		while (meter->partition_count <= (size_t)partition)
			sets[meter->partition_count++].given = 0;
	}
	return &meter->partitions[partition];
}

static struct counter *find_counter(struct meter *meter, const struct measurement *measurement)
{
	for (size_t i = 0; i < meter->counter_count; i++) {
		struct meter_counter *known = &meter->counters[i];

		if (known->field == measurement->field && known->channel == measurement->channel &&
		    known->partition == measurement->partition)
			return &known->counter;
	}

	struct meter_counter *all =
		array_make_room(meter->counters, meter->counter_count, sizeof(*all));

	if (!all)
		return NULL;
	meter->counters = all;
	all[meter->counter_count] = (struct meter_counter){
		measurement->field, measurement->channel, measurement->partition, { 0 }
	};
	return &all[meter->counter_count++].counter;
}

/*
 * No powered device draws nothing. If its energy has never moved, the counters are dead or copied,
 * and would otherwise read as 0 W and, with no idle time, as fully busy.
 */
static bool is_frozen(struct meter *meter, const struct counter *counter,
		      const struct measurement *measurement)
{
	if (counter->has_moved || !counter->has_rate)
		return false;
	if (measurement->field == ACCEL_FIELD_POWER) {
		meter->energy_stands_still = true;
		return true;
	}
	return measurement->form == FORM_IDLE && meter->energy_stands_still;
}

static bool read_counter(struct meter *meter, const struct measurement *measurement,
			 struct accel_reading *reading)
{
	struct counter *counter = find_counter(meter, measurement);

	if (!counter)
		return false;

	struct counter_result result = counter_update(counter, measurement);

	reading->status =
		(uint8_t)(is_frozen(meter, counter, measurement) ? ACCEL_STATUS_UNAVAILABLE
								 : result.status);
	reading->value = result.value;
	reading->age_seconds = (float)result.age_seconds;
	return true;
}

static bool is_better(const struct accel_reading *a, const struct accel_reading *b)
{
	if (a->status != b->status)
		return status_worth(a->status) > status_worth(b->status);
	return a->value > b->value;
}

bool meter_add(struct meter *meter, enum origin origin, const struct measurement *measurement)
{
	struct accel_reading reading = { measurement->value, 0, measurement->status,
					 (uint8_t)origin };
	struct reading_set *set = find_set(meter, measurement->partition);
	enum accel_field field = measurement->field;

	if (!set ||
	    (measurement->form != FORM_VALUE && !read_counter(meter, measurement, &reading)))
		return false;
	if (reading_has_value(&reading) && !field_is_plausible(field, reading.value))
		reading.status = ACCEL_STATUS_UNAVAILABLE;
	if (!(set->given & FIELD_BIT(field)) || is_better(&reading, &set->of[field]))
		set->of[field] = reading;
	set->given |= FIELD_BIT(field);
	return true;
}

static void age_set(struct reading_set *set, double seconds)
{
	enum accel_field field;

	for_each_field(field, set->given) {
		if (reading_has_value(&set->of[field])) {
			set->of[field].status = ACCEL_STATUS_STALE;
			set->of[field].age_seconds = (float)seconds;
		}
	}
}

void meter_age(struct meter *meter, double seconds)
{
	age_set(&meter->whole, seconds);
	for (size_t i = 0; i < meter->partition_count; i++)
		age_set(&meter->partitions[i], seconds);
}

const struct reading_set *meter_readings(const struct meter *meter, int partition)
{
	if (partition == WHOLE_DEVICE)
		return &meter->whole;
	return (size_t)partition < meter->partition_count ? &meter->partitions[partition] : NULL;
}

void meter_clear(struct meter *meter)
{
	free(meter->partitions);
	free(meter->counters);
	*meter = (struct meter){ 0 };
}
