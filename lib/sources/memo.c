/* SPDX-License-Identifier: MIT */
#include "sources/memo.h"

static void keep_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct memo *memo = (struct memo *)sink;

	memo->flawed |= !description_add(memo->kept, attribute);
	memo->relay.onward->attribute(memo->relay.onward, attribute);
}

static void note_problem(struct sink *sink, const struct problem *problem)
{
	struct memo *memo = (struct memo *)sink;

	memo->flawed = true;
	memo->relay.onward->problem(memo->relay.onward, problem);
}

struct sink *memo_begin(struct memo *memo, struct description *kept, struct sink *onward)
{
	description_clear(kept);
	*memo = (struct memo){ .relay = relay_to(onward), .kept = kept };
	memo->relay.sink.attribute = keep_attribute;
	memo->relay.sink.problem = note_problem;
	return &memo->relay.sink;
}

void memo_end(struct memo *memo)
{
	if (memo->flawed)
		description_clear(memo->kept);
}

void memo_replay(const struct description *kept, struct sink *sink)
{
	for (size_t i = 0; i < kept->count; i++)
		sink->attribute(sink, &kept->items[i]);
}
