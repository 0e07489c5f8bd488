/* SPDX-License-Identifier: MIT */
#include "model/reading_store.h"

struct stored_counter {
	uint8_t field;
	uint16_t channel;
	int16_t partition;
	struct counter counter;
};

void reading_store_restart(struct reading_store *store)
{
	store->whole.given = 0;
	store->energy_frozen = false;
	for (size_t i = 0; i < store->partition_count; i++)
		store->partitions[i].given = 0;
}

static struct reading_set *find_set(struct reading_store *store, int partition)
{
	if (partition == WHOLE_DEVICE)
		return &store->whole;
	if ((size_t)partition >= store->partition_count) {
		struct reading_set *sets =
			realloc(store->partitions, ((size_t)partition + 1) * sizeof(*sets));

		if (!sets)
			return NULL;
		store->partitions = sets;
		while (store->partition_count <= (size_t)partition)
			sets[store->partition_count++].given = 0;
	}
	return &store->partitions[partition];
}

static struct counter *find_counter(struct reading_store *store,
				    const struct measurement *measurement)
{
	for (size_t i = 0; i < store->counter_count; i++) {
		struct stored_counter *known = &store->counters[i];

		if (known->field == measurement->field && known->channel == measurement->channel &&
		    known->partition == measurement->partition)
			return &known->counter;
	}

	struct stored_counter *all =
		array_make_room(store->counters, store->counter_count, sizeof(*all));

	if (!all)
		return NULL;
	store->counters = all;
	all[store->counter_count] = (struct stored_counter){
		measurement->field, measurement->channel, measurement->partition, { 0 }
	};
	return &all[store->counter_count++].counter;
}

/*
 * No powered device draws nothing. If its energy has never moved, the counters are dead or copied,
 * and would otherwise read as 0 W and, with no idle time, as fully busy.
 */
static bool is_frozen(struct reading_store *store, const struct counter *counter,
		      const struct measurement *measurement)
{
	if (counter->has_moved || !counter->has_rate)
		return false;
	if (measurement->field == ACCEL_FIELD_POWER) {
		store->energy_frozen = true;
		return true;
	}
	return measurement->form == FORM_IDLE && store->energy_frozen;
}

static bool read_counter(struct reading_store *store, const struct measurement *measurement,
			 struct accel_reading *reading)
{
	struct counter *counter = find_counter(store, measurement);

	if (!counter)
		return false;

	struct counter_result result = counter_update(counter, measurement);

	reading->status =
		(uint8_t)(is_frozen(store, counter, measurement) ? ACCEL_STATUS_UNAVAILABLE
								 : result.status);
	reading->value = result.value;
	reading->age_seconds = (float)result.age_seconds;
	return true;
}

static bool is_better(const struct accel_reading *a, const struct accel_reading *b)
{
	if (a->status != b->status)
		return status_rank(a->status) > status_rank(b->status);
	return a->value > b->value;
}

bool reading_store_add(struct reading_store *store, enum source_id source_id,
		       const struct measurement *measurement)
{
	struct accel_reading reading = { measurement->value, 0, measurement->status,
					 (uint8_t)source_id };
	struct reading_set *set = find_set(store, measurement->partition);
	enum accel_field field = measurement->field;

	if (!set ||
	    (measurement->form != FORM_VALUE && !read_counter(store, measurement, &reading)))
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

void reading_store_age(struct reading_store *store, double seconds)
{
	age_set(&store->whole, seconds);
	for (size_t i = 0; i < store->partition_count; i++)
		age_set(&store->partitions[i], seconds);
}

const struct reading_set *reading_store_readings(const struct reading_store *store, int partition)
{
	if (partition == WHOLE_DEVICE)
		return &store->whole;
	return (size_t)partition < store->partition_count ? &store->partitions[partition] : NULL;
}

void reading_store_clear(struct reading_store *store)
{
	free(store->partitions);
	free(store->counters);
	*store = (struct reading_store){ 0 };
}
