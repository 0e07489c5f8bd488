/* SPDX-License-Identifier: MIT */
#include "sources/forwarding_sink.h"

static struct sink *next_of(struct sink *sink)
{
	return ((struct forwarding_sink *)sink)->next;
}

static void forward_attribute(struct sink *sink, const struct attribute *attribute)
{
	next_of(sink)->attribute(next_of(sink), attribute);
}

static void forward_measurement(struct sink *sink, const struct measurement *measurement)
{
	next_of(sink)->measurement(next_of(sink), measurement);
}

static void forward_event(struct sink *sink, const struct event_report *event)
{
	emit_event(next_of(sink), event);
}

static void forward_problem(struct sink *sink, const struct problem *problem)
{
	next_of(sink)->problem(next_of(sink), problem);
}

static void forward_operation(struct sink *sink, const char *operation)
{
	set_operation(next_of(sink), operation);
}

struct forwarding_sink forwarding_sink_to(struct sink *next)
{
	return (struct forwarding_sink){ .sink = { .attribute = forward_attribute,
						   .measurement = forward_measurement,
						   .event = forward_event,
						   .problem = forward_problem,
						   .set_operation = forward_operation,
						   .partition = WHOLE_DEVICE },
					 .next = next };
}
