/* SPDX-License-Identifier: MIT */
#include "sources/forwarding_sink.h"

static struct sink *onward_of(struct sink *sink)
{
	return ((struct relay *)sink)->onward;
}

static void pass_attribute(struct sink *sink, const struct attribute *attribute)
{
	onward_of(sink)->attribute(onward_of(sink), attribute);
}

static void pass_measurement(struct sink *sink, const struct measurement *measurement)
{
	onward_of(sink)->measurement(onward_of(sink), measurement);
}

static void pass_problem(struct sink *sink, const struct problem *problem)
{
	onward_of(sink)->problem(onward_of(sink), problem);
}

static void pass_announcement(struct sink *sink, const char *operation)
{
	set_operation(onward_of(sink), operation);
}

struct relay relay_to(struct sink *onward)
{
	return (struct relay){ .sink = { .attribute = pass_attribute,
					 .measurement = pass_measurement,
					 .problem = pass_problem,
					 .set_operation = pass_announcement,
					 .partition = WHOLE_DEVICE },
			       .onward = onward };
}
