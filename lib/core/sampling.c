/* SPDX-License-Identifier: MIT */
/* Taking a sample: first who is awake, then every source at once, then one answer from theirs. */
#include "core/source_status.h"
#include "host/record.h"
#include "model/query.h"
#include "model/sample.h"

static bool rescan_is_due(struct accel_context *context, uint64_t now)
{
	for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++) {
		const struct session *session = &context->sessions[source_id];

		if (session->need != NEED_NONE && session->restart_at && now >= session->restart_at)
			return true;
	}
	return now >= context->rescan_at || host_records_or_replays(context->host);
}

/* Returns whether a device has fallen asleep, woken or vanished since the last scan. */
static bool check_bus(struct accel_context *context, const struct accel_query *query,
		      struct field_set fields)
{
	bool changed = false;

	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		const struct source_device *slot =
			context_source_device(context, device, SOURCE_BUS);

		if (!slot || !query_wants_device(query, device))
			continue;
		session_post_sample(&context->sessions[SOURCE_BUS],
				    (size_t)device->slot[SOURCE_BUS], fields, context->sample_seq);
		changed |= slot->task_state != slot->state && slot->state != ACCEL_STATE_LOST;
	}
	return changed;
}

static bool should_sample(const struct accel_context *context, const struct accel_device *device)
{
	const struct source_device *bus = context_source_device(context, device, SOURCE_BUS);

	return device->state != ACCEL_STATE_LOST &&
	       (!bus || (bus->state == ACCEL_STATE_OK && bus->task_state == ACCEL_STATE_OK));
}

/* Unless tools were asked for by name, the run that described a device gives its only readings. */
static bool is_one_shot_done(const struct accel_context *context, const struct source_device *slot)
{
	return slot->source_id == SOURCE_TOOLS && slot->sample_seq &&
	       !context->config->named[SOURCE_TOOLS] && context->kind != ACCEL_MACHINE_SAVED_FILE;
}

static void post_samples(struct accel_context *context, const struct accel_query *query,
			 struct field_set fields)
{
	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];

		if (!query_wants_device(query, device) || !should_sample(context, device))
			continue;
		for (enum source_id source_id = SOURCE_BUS + 1; source_id < SOURCE_COUNT;
		     source_id++) {
			struct session *session = &context->sessions[source_id];

			const struct source_device *slot =
				context_source_device(context, device, source_id);

			if (!slot || is_one_shot_done(context, slot))
				continue;

			/* Whether to rest depends on the utilisation. */
			bool may_release = session->source->keeps_awake &&
					   device->number[ATTR_CAN_SUSPEND] == 1;

			struct field_set wanted = fields;

			if (may_release)
				field_set_add(&wanted, ACCEL_FIELD_UTILIZATION);
			session_post_sample(session, (size_t)device->slot[source_id], wanted,
					    context->sample_seq);
		}
	}
}

/* What the sources have to offer for one device. */
struct merge_input {
	const struct reading_store *stores[SOURCE_COUNT];
	size_t count;
	enum accel_state state;
	struct accel_reading fallback;
};

static void set_missing_status(struct merge_input *input, enum source_id source_id,
			       enum accel_status status)
{
	if (status_rank(status) > status_rank(input->fallback.status))
		input->fallback = (struct accel_reading){ .status = (uint8_t)status,
							  .source_id = (uint8_t)source_id };
}

static void note_state(struct merge_input *input, enum source_id source_id, enum accel_state state)
{
	input->state = state_combine(input->state, state);
	if (state == ACCEL_STATE_LOST)
		set_missing_status(input, source_id, ACCEL_STATUS_LOST);
	else if (state == ACCEL_STATE_ASLEEP)
		set_missing_status(input, source_id, ACCEL_STATUS_ASLEEP);
	else if (state != ACCEL_STATE_OK)
		set_missing_status(input, source_id, ACCEL_STATUS_UNAVAILABLE);
}

static bool gather_slot(struct accel_context *context, const struct accel_device *device,
			enum source_id source_id, struct merge_input *input,
			struct accel_sample *sample)
{
	const struct session *session = &context->sessions[source_id];
	struct source_device *slot = context_source_device(context, device, source_id);
	bool asked = slot->sample_seq == context->sample_seq;

	/* All that such a source measures comes with its description. */
	if (!session->source->sample) {
		if (device->slot[SOURCE_NVML] == NO_SLOT)
			input->stores[input->count++] = &slot->store;
		return true;
	}
	note_state(input, source_id, slot->state);
	if (source_device_is_stuck(slot) || session_is_hung(session))
		set_missing_status(input, source_id,
				   *slot->crash ? ACCEL_STATUS_UNAVAILABLE : ACCEL_STATUS_TIMEOUT);
	else if ((!asked && !is_one_shot_done(context, slot)) || !session->running)
		set_missing_status(input, source_id, ACCEL_STATUS_UNAVAILABLE);

	if (asked) {
		note_state(input, source_id, slot->task_state);
		slot->read_at = context->sample_time;
	} else if (context->idle_releases[source_id].until || context->replay_ended ||
		   (is_one_shot_done(context, slot) && session->need != NEED_NONE)) {
		reading_store_age(&slot->store,
				  (double)(context->sample_time - slot->read_at) / (double)SECOND);
	} else {
		return true;
	}
	if (source_id != SOURCE_BUS || slot->store.reading_count)
		input->stores[input->count++] = &slot->store;
	if (!asked || !slot->task_problems.count || slot->state == ACCEL_STATE_LOST)
		return true;

	struct error_device where = error_device_of(device);

	return error_list_add_all(&sample->problems, &slot->task_problems, &where);
}

static void fill_row(struct accel_sample *sample, const struct accel_device *device,
		     const struct merge_input *input, struct field_set fields)
{
	int partition = device->parent ? (int)device->index : WHOLE_DEVICE;
	const struct reading_set *sets[SOURCE_COUNT];
	size_t count = 0;
	bool reachable = input->state == ACCEL_STATE_OK || input->state == ACCEL_STATE_UNRESPONSIVE;

	for (size_t i = 0; reachable && i < input->count; i++) {
		sets[count] = reading_store_readings(input->stores[i], partition);
		count += sets[count] != NULL;
	}
	sample_fill_row(sample, device, fields, sets, count, input->fallback);
}

static bool fill_device(struct accel_context *context, const struct accel_device *device,
			struct field_set fields, struct accel_sample *sample)
{
	struct merge_input input = { .state = device->state,
				     .fallback = { .status = ACCEL_STATUS_UNSUPPORTED,
						   .source_id = SOURCE_NONE } };

	set_missing_status(&input, device->missing_source, device->missing_status);
	for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++)
		if (context_source_device(context, device, source_id) &&
		    !gather_slot(context, device, source_id, &input, sample))
			return false;
	sample->rows[device->row].state = input.state;
	fill_row(sample, device, &input, fields);
	for (size_t i = 0; i < device->partition_count; i++)
		fill_row(sample, device->partitions[i], &input, fields);
	return true;
}

/* Whether all that the library has just sampled is idle, and some of it could suspend. */
static bool can_release(const struct accel_context *context, enum source_id source_id)
{
	bool can_suspend = false;

	for (size_t i = 0; i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];
		const struct source_device *slot =
			context_source_device(context, device, source_id);

		if (!slot || slot->sample_seq != context->sample_seq)
			continue;

		const struct reading_set *set = &slot->store.whole;

		if (!field_set_has(set->given, ACCEL_FIELD_UTILIZATION) ||
		    accel_reading_get_value(&set->of[ACCEL_FIELD_UTILIZATION]) != 0)
			return false;
		can_suspend |= device->number[ATTR_CAN_SUSPEND] == 1;
	}
	return can_suspend;
}

static void idle_release_libraries(struct accel_context *context)
{
	for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++) {
		struct session *session = &context->sessions[source_id];

		if (session->running && session->source->keeps_awake &&
		    idle_release_note_sample(&context->idle_releases[source_id],
					     can_release(context, source_id), context->sample_time))
			session_stop(session);
	}
}

/* A scan can take seconds, so the sample's time is taken anew after one. */
static bool rescan(struct accel_context *context, bool allow_slow_start, struct timestamp *time)
{
	bool done = context_rescan(context, allow_slow_start);

	*time = host_timestamp(context->host);
	return done;
}

/* False if memory ran out. */
static bool ask_sources(struct accel_context *context, const struct accel_query *query,
			struct field_set fields, struct timestamp *time)
{
	if (host_is_replaying(context->host))
		for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++)
			session_forget_stalls(&context->sessions[source_id]);
	if (rescan_is_due(context, context->sample_time) &&
	    !rescan(context, !context->inventory, time))
		return false;
	for (enum source_id source_id = 0; source_id < SOURCE_COUNT; source_id++)
		context->sessions[source_id].busy_for = 0;
	if (check_bus(context, query, fields) && !rescan(context, false, time))
		return false;

	/* Use is judged against the total from the same source. */
	if (field_set_has(fields, ACCEL_FIELD_MEMORY_USED))
		field_set_add(&fields, ACCEL_FIELD_MEMORY_TOTAL);
	post_samples(context, query, fields);
	sessions_wait(context->sessions, SOURCE_COUNT);
	return context_update_inventory(context);
}

static struct field_set wanted_fields(const struct accel_context *context,
				      const struct accel_query *query)
{
	if (query && query->all_fields)
		return field_set_all();
	if (query && !field_set_is_empty(query->fields))
		return query->fields;
	return context->default_fields;
}

/* With room for all that the sources hold. */
static struct accel_sample *allocate_sample(const struct accel_context *context,
					    struct timestamp time)
{
	size_t readings = 0, parts = 0;

	for (size_t i = 0; i < SOURCE_COUNT; i++) {
		const struct session *session = &context->sessions[i];

		for (size_t k = 0; k < session->device_count; k++) {
			readings += session->devices[k]->store.reading_count;
			parts += session->devices[k]->store.part_count;
		}
	}
	return sample_new(context->inventory, time, readings, parts);
}

static struct accel_sample *take_sample(struct accel_context *context,
					const struct accel_query *query)
{
	struct field_set fields = wanted_fields(context, query);

	context->replay_ended = !host_next_reading(context->host) && context->inventory;

	struct timestamp time = host_timestamp(context->host);

	context->sample_seq++;
	context->sample_time = time.steady;
	if (!context->replay_ended && !ask_sources(context, query, fields, &time))
		return NULL;

	struct accel_sample *sample = allocate_sample(context, time);

	for (size_t i = 0; sample && i < context->inventory->device_count; i++) {
		const struct accel_device *device = context->inventory->devices[i];

		if (query_wants_device(query, device) &&
		    !fill_device(context, device, fields, sample)) {
			accel_sample_free(sample);
			return NULL;
		}
	}
	if (sample)
		fill_source_status(context, sample);
	if (!host_records_or_replays(context->host))
		idle_release_libraries(context);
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
