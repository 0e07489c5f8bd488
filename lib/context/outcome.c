/* SPDX-License-Identifier: MIT */
#include "context/outcome.h"

#include "host/record.h"

static const char *why_unused(const struct accel_context *context, enum origin origin)
{
	if (!source_for(origin))
		return "it was left out of this build";
	if (context->kind == ACCEL_MACHINE_SAVED_FILE)
		return "the machine is a saved file";
	return context->config->automatic ? "it speaks only of the machine that it runs on"
					  : "it was not among the sources asked for";
}

static const char *why_unneeded(const struct accel_context *context, const struct session *session)
{
	bool covers = false, awake = false;

	if (session->source->origin == ORIGIN_TOOLS)
		return "no device lacks a name or a memory size that a tool could give";
	for (size_t i = 0; i < context->bus_count; i++) {
		covers |= session->source->covers(&context->bus[i]);
		awake |= session->source->covers(&context->bus[i]) &&
			 context->bus[i].state != ACCEL_STATE_ASLEEP;
	}
	if (!covers)
		return "the machine has no device for it";
	return awake ? "NVML does its part" : "its devices sleep, and it would wake them";
}

static struct accel_source judge(const struct accel_context *context, enum origin origin)
{
	const struct session *session = &context->sessions[origin];

	if (!session->source)
		return (struct accel_source){ .state = ACCEL_SOURCE_SKIPPED,
					      .reason = why_unused(context, origin) };
	if (session->need == HINT_NONE)
		return (struct accel_source){ .state = ACCEL_SOURCE_SKIPPED,
					      .reason = why_unneeded(context, session) };
	if (session_is_absent(session))
		return (struct accel_source){ .state = ACCEL_SOURCE_SKIPPED,
					      .reason = session_failure(session) ==
									ACCEL_ERROR_NO_LIBRARY
								? "its library is not installed"
								: "its library found no driver" };
	if (session_is_hung(session))
		return (struct accel_source){ .state = ACCEL_SOURCE_HUNG,
					      .reason = "it does not answer" };
	for (size_t i = 0; i < session->slot_count; i++)
		if (slot_is_stuck(session->slots[i]))
			return *session->slots[i]->crash
				       ? (struct accel_source){ .state = ACCEL_SOURCE_FAILED,
								.reason = "it crashed on a device" }
				       : (struct accel_source){
						 .state = ACCEL_SOURCE_HUNG,
						 .reason = "it does not answer for a device"
					 };
	if (session->failed || slot_is_stuck(&session->self) ||
	    (origin == ORIGIN_TOOLS && session->self.problems.count && !session->slot_count))
		return (struct accel_source){ .state = ACCEL_SOURCE_FAILED,
					      .reason = "it did not start, or it stopped" };
	return (struct accel_source){ .state = ACCEL_SOURCE_OK };
}

/* A replay tells how long the original took. */
static int64_t note_duration(struct host *host, const char *what, enum origin origin,
			     uint64_t nanoseconds)
{
	return host_is_taped(host)
		       ? host_note_number(host,
					  path_of("took %s %s", origin_name(origin), what).text,
					  (int64_t)nanoseconds)
		       : (int64_t)nanoseconds;
}

void outcomes_fill(struct accel_context *context, struct accel_sample *sample)
{
	static const enum origin shown[SOURCE_COUNT] = { ORIGIN_BUS, ORIGIN_NVML, ORIGIN_CUDA,
							 ORIGIN_LEVEL_ZERO, ORIGIN_TOOLS };

	for (size_t i = 0; i < SOURCE_COUNT; i++) {
		struct accel_source *source = &sample->sources[i];
		const struct session *session = &context->sessions[shown[i]];
		uint64_t start = session->start_took, reading = session->busy_for;

		*source = judge(context, shown[i]);
		if (shown[i] == ORIGIN_BUS && context->sessions[ORIGIN_DRIVERS].need != HINT_NONE) {
			*source = judge(context, ORIGIN_DRIVERS);
			start += context->sessions[ORIGIN_DRIVERS].start_took;
			reading += context->sessions[ORIGIN_DRIVERS].busy_for;
		}

		bool ran = source->state != ACCEL_SOURCE_SKIPPED;

		source->origin = shown[i];
		source->start_ns =
			ran ? note_duration(context->host, "to start", shown[i], start) : -1;
		source->reading_ns =
			ran && reading ? note_duration(context->host, "to read", shown[i], reading)
				       : -1;
	}
}
