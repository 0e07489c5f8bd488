/* SPDX-License-Identifier: MIT */
/* Taking a sample: first who is awake, then every source at once, then one answer from theirs. */
#include "context/outcome.h"
#include "host/record.h"
#include "model/query.h"
#include "model/sample.h"

static bool rescan_is_due(struct accel_context *context, uint64_t now)
{
	for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++) {
		const struct session *session = &context->sessions[origin];

		if (session->need != HINT_NONE && session->restart_at && now >= session->restart_at)
			return true;
	}
	return now >= context->rescan_at || host_is_taped(context->host);
}

/* Returns whether a device has fallen asleep, woken or vanished since the last scan. */
static bool check_bus(struct accel_context *context, const struct accel_query *query,
		      field_set fields)
{
	bool changed = false;

	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		const struct slot *slot = context_slot(context, device, ORIGIN_BUS);

		if (!slot || !query_wants_device(query, device))
			continue;
		session_post_sample(&context->sessions[ORIGIN_BUS],
				    (size_t)device->slot[ORIGIN_BUS], fields, context->round);
		changed |= slot->task_state != slot->state && slot->state != ACCEL_STATE_LOST;
	}
	return changed;
}

static bool is_worth_asking(const struct accel_context *context, const struct accel_device *device)
{
	const struct slot *bus = context_slot(context, device, ORIGIN_BUS);

	return device->state != ACCEL_STATE_LOST &&
	       (!bus || (bus->state == ACCEL_STATE_OK && bus->task_state == ACCEL_STATE_OK));
}

/* Unless tools were asked for by name, the run that described a device gives its only readings. */
static bool is_spent(const struct accel_context *context, const struct slot *slot)
{
	return slot->origin == ORIGIN_TOOLS && slot->round &&
	       !context->config->named[ORIGIN_TOOLS] && context->kind != ACCEL_MACHINE_SAVED_FILE;
}

static void post_samples(struct accel_context *context, const struct accel_query *query,
			 field_set fields)
{
	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];

		if (!query_wants_device(query, device) || !is_worth_asking(context, device))
			continue;
		for (enum origin origin = ORIGIN_BUS + 1; origin < ORIGIN_COUNT; origin++) {
			struct session *session = &context->sessions[origin];

			const struct slot *slot = context_slot(context, device, origin);

			if (!slot || is_spent(context, slot))
				continue;

			/* Whether to rest depends on the utilisation. */
			bool may_rest = session->source->keeps_awake &&
					device->number[ATTR_CAN_SUSPEND] == 1;

			session_post_sample(session, (size_t)device->slot[origin],
					    fields | (may_rest ? FIELD(UTILIZATION) : 0),
					    context->round);
		}
	}
}

/* What the sources have to offer for one device. */
struct answers {
	const struct meter *meters[ORIGIN_COUNT];
	size_t count;
	enum accel_state state;
	struct accel_reading fallback;
};

static void note_silence(struct answers *answers, enum origin origin, enum accel_status status)
{
	if (status_worth(status) > status_worth(answers->fallback.status))
		answers->fallback = (struct accel_reading){ .status = (uint8_t)status,
							    .origin = (uint8_t)origin };
}

static void note_state(struct answers *answers, enum origin origin, enum accel_state state)
{
	answers->state = state_combine(answers->state, state);
	if (state == ACCEL_STATE_LOST)
		note_silence(answers, origin, ACCEL_STATUS_LOST);
	else if (state == ACCEL_STATE_ASLEEP)
		note_silence(answers, origin, ACCEL_STATUS_ASLEEP);
	else if (state != ACCEL_STATE_OK)
		note_silence(answers, origin, ACCEL_STATUS_UNAVAILABLE);
}

static bool gather_slot(struct accel_context *context, const struct accel_device *device,
			enum origin origin, struct answers *answers, struct accel_sample *sample)
{
	const struct session *session = &context->sessions[origin];
	struct slot *slot = context_slot(context, device, origin);
	bool asked = slot->round == context->round;

	/* All that such a source measures comes with its description. */
	if (!session->source->sample) {
		if (device->slot[ORIGIN_NVML] == NO_SLOT)
			answers->meters[answers->count++] = &slot->meter;
		return true;
	}
	note_state(answers, origin, slot->state);
	if (slot_is_stuck(slot) || session_is_hung(session))
		note_silence(answers, origin,
			     *slot->crash ? ACCEL_STATUS_UNAVAILABLE : ACCEL_STATUS_TIMEOUT);
	else if ((!asked && !is_spent(context, slot)) || !session->running)
		note_silence(answers, origin, ACCEL_STATUS_UNAVAILABLE);

	if (asked) {
		note_state(answers, origin, slot->task_state);
		slot->read_at = context->round_time;
	} else if (context->rests[origin].until || context->ran_out ||
		   (is_spent(context, slot) && session->need != HINT_NONE)) {
		meter_age(&slot->meter,
			  (double)(context->round_time - slot->read_at) / (double)SECOND);
	} else {
		return true;
	}
	if (origin != ORIGIN_BUS || slot->meter.whole.given)
		answers->meters[answers->count++] = &slot->meter;
	if (!asked || !slot->task_problems.count || slot->state == ACCEL_STATE_LOST)
		return true;

	struct error_place place = device_place(device);

	return error_list_add_all(&sample->problems, &slot->task_problems, &place);
}

static void fill_row(struct sample_row *row, const struct answers *answers, int partition,
		     field_set fields)
{
	const struct reading_set *sets[ORIGIN_COUNT];
	size_t count = 0;
	bool reachable =
		answers->state == ACCEL_STATE_OK || answers->state == ACCEL_STATE_UNRESPONSIVE;

	for (size_t i = 0; reachable && i < answers->count; i++) {
		sets[count] = meter_readings(answers->meters[i], partition);
		count += sets[count] != NULL;
	}
	row->fields = fields;
	row->state = answers->state;
	readings_merge(row->readings, fields, sets, count, answers->fallback);
}

static bool fill_device(struct accel_context *context, const struct accel_device *device,
			field_set fields, struct accel_sample *sample)
{
	struct answers answers = { .state = device->state,
				   .fallback = { .status = ACCEL_STATUS_UNSUPPORTED,
						 .origin = ORIGIN_NONE } };

	note_silence(&answers, device->silent_origin, device->silent_status);
	for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++)
		if (context_slot(context, device, origin) &&
		    !gather_slot(context, device, origin, &answers, sample))
			return false;
	fill_row(&sample->rows[device->row], &answers, WHOLE_DEVICE, fields);
	for (size_t i = 0; i < device->partition_count; i++)
		fill_row(&sample->rows[device->partitions[i]->row], &answers,
			 (int)device->partitions[i]->index, fields);
	return true;
}

/* Whether all that the library has just sampled is idle, and some of it could suspend. */
static bool could_rest(const struct accel_context *context, enum origin origin)
{
	bool can_suspend = false;

	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		const struct slot *slot = context_slot(context, device, origin);

		if (!slot || slot->round != context->round)
			continue;

		const struct reading_set *set = &slot->meter.whole;

		if (!(set->given & FIELD(UTILIZATION)) ||
		    accel_reading_get_value(&set->of[ACCEL_FIELD_UTILIZATION]) != 0)
			return false;
		can_suspend |= device->number[ATTR_CAN_SUSPEND] == 1;
	}
	return can_suspend;
}

static void rest_libraries(struct accel_context *context)
{
	for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++) {
		struct session *session = &context->sessions[origin];

		if (session->running && session->source->keeps_awake &&
		    rest_note_sample(&context->rests[origin], could_rest(context, origin),
				     context->round_time))
			session_stop(session);
	}
}

/* A scan can take seconds, so the sample's time is taken anew after one. */
static bool rescan(struct accel_context *context, bool patient, struct moment *time)
{
	bool done = context_rescan(context, patient);

	*time = host_moment(context->host);
	return done;
}

/* False if memory ran out. */
static bool ask_sources(struct accel_context *context, const struct accel_query *query,
			field_set fields, struct moment *time)
{
	if (host_is_replaying(context->host))
		for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++)
			session_forget_stalls(&context->sessions[origin]);
	if (rescan_is_due(context, context->round_time) &&
	    !rescan(context, !context->inventory, time))
		return false;
	for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++)
		context->sessions[origin].busy_for = 0;
	if (check_bus(context, query, fields) && !rescan(context, false, time))
		return false;

	/* Use is judged against the total from the same source. */
	post_samples(context, query,
		     fields | (fields & FIELD(MEMORY_USED) ? FIELD(MEMORY_TOTAL) : 0));
	sessions_wait(context->sessions, ORIGIN_COUNT);
	return context_update_inventory(context);
}

static struct accel_sample *take_sample(struct accel_context *context,
					const struct accel_query *query)
{
	field_set fields = query && query->fields ? query->fields : context->default_fields;

	context->ran_out = !host_next_reading(context->host) && context->inventory;

	struct moment time = host_moment(context->host);

	context->round++;
	context->round_time = time.steady;
	if (!context->ran_out && !ask_sources(context, query, fields, &time))
		return NULL;

	struct accel_sample *sample = sample_new(context->inventory, time);

	for (size_t i = 0; sample && i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];

		if (query_wants_device(query, device) &&
		    !fill_device(context, device, fields, sample)) {
			accel_sample_free(sample);
			return NULL;
		}
	}
	if (sample)
		outcomes_fill(context, sample);
	if (!host_is_taped(context->host))
		rest_libraries(context);
	return sample;
}

struct accel_sample *accel_sample(struct accel_context *context, const struct accel_query *query,
				  struct accel_error **error)
{
	if (context_enter(context, error))
		return NULL;

	struct accel_sample *sample = take_sample(context, query);

	context_leave(context);
	if (!sample)
		error_set_no_memory(error);
	return sample;
}
