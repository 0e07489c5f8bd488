/* SPDX-License-Identifier: MIT */
#include "core/source_status.h"

#include "host/record.h"
#include "util/text.h"

static const char *why_unused(const struct accel_context *context, enum source_id source_id)
{
	if (!source_for(source_id))
		return "it was left out of this build";
	if (context->kind == ACCEL_MACHINE_SAVED_FILE)
		return "the machine is a saved file";
	return context->config->automatic ? "it speaks only of the machine that it runs on"
					  : "it was not among the sources asked for";
}

static struct accel_source make_status(enum accel_source_state state, const char *reason)
{
	return (struct accel_source){ .state = state, .reason = reason };
}

static struct accel_source evaluate(const struct accel_context *context, enum source_id source_id)
{
	const struct session *session = &context->sessions[source_id];

	if (!session->source)
		return make_status(ACCEL_SOURCE_SKIPPED, why_unused(context, source_id));
	if (session->need == NEED_NONE)
		return make_status(ACCEL_SOURCE_SKIPPED, session->why_unneeded);
	if (session_is_absent(session))
		return make_status(ACCEL_SOURCE_SKIPPED,
				   session_failure(session) == ACCEL_ERROR_NO_LIBRARY
					   ? "its library is not installed"
					   : "its library found no driver");
	if (session_is_hung(session))
		return make_status(ACCEL_SOURCE_HUNG, "it does not answer");
	for (size_t i = 0; i < session->device_count; i++) {
		if (!source_device_is_stuck(session->devices[i]))
			continue;
		if (*session->devices[i]->crash)
			return make_status(ACCEL_SOURCE_FAILED, "it crashed on a device");
		return make_status(ACCEL_SOURCE_HUNG, "it does not answer for a device");
	}
	if (session->failed || source_device_is_stuck(&session->scan_task) ||
	    (source_id == SOURCE_TOOLS && session->scan_task.problems.count &&
	     !session->device_count))
		return make_status(ACCEL_SOURCE_FAILED, "it did not start, or it stopped");
	return make_status(ACCEL_SOURCE_OK, NULL);
}

/* A replay tells how long the original took. */
static void note_duration(struct host *host, const char *what, enum source_id source_id,
			  int64_t *nanoseconds)
{
	if (*nanoseconds >= 0)
		*nanoseconds = host_note_number(
			host, strfmt("took %s %s", source_name(source_id), what).text,
			*nanoseconds);
}

void fill_source_status(struct accel_context *context, struct accel_sample *sample)
{
	static const enum source_id shown[SHOWN_SOURCE_COUNT] = { SOURCE_BUS, SOURCE_NVML,
								  SOURCE_CUDA, SOURCE_LEVEL_ZERO,
								  SOURCE_TOOLS };
	const struct session *drivers = &context->sessions[SOURCE_DRIVERS];
	bool records_or_replays = host_records_or_replays(context->host);

	for (size_t i = 0; i < SHOWN_SOURCE_COUNT; i++) {
		struct accel_source *source = &sample->sources[i];
		const struct session *session = &context->sessions[shown[i]];

		/* Users see the bus and the drivers as one source. */
		bool with_drivers = shown[i] == SOURCE_BUS && drivers->need != NEED_NONE;
		uint64_t start = session->start_took + (with_drivers ? drivers->start_took : 0);
		uint64_t reading = session->busy_for + (with_drivers ? drivers->busy_for : 0);

		*source = evaluate(context, with_drivers ? SOURCE_DRIVERS : shown[i]);

		bool ran = source->state != ACCEL_SOURCE_SKIPPED;

		source->source_id = shown[i];
		source->start_ns = ran ? (int64_t)start : -1;
		source->reading_ns = ran && reading ? (int64_t)reading : -1;
		if (records_or_replays) {
			note_duration(context->host, "to start", shown[i], &source->start_ns);
			note_duration(context->host, "to read", shown[i], &source->reading_ns);
		}
	}
}
