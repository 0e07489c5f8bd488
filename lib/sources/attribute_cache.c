/* SPDX-License-Identifier: MIT */
#include "sources/attribute_cache.h"

static void keep_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct memo *memo = (struct memo *)sink;

	memo->flawed |= !attribute_list_add(memo->kept, attribute);
	memo->relay.onward->attribute(memo->relay.onward, attribute);
}

static void note_problem(struct sink *sink, const struct problem *problem)
{
	struct memo *memo = (struct memo *)sink;

	memo->flawed = true;
	memo->relay.onward->problem(memo->relay.onward, problem);
}

struct sink *memo_begin(struct memo *memo, struct attribute_list *kept, struct sink *onward)
{
	attribute_list_clear(kept);
	*memo = (struct memo){ .relay = relay_to(onward), .kept = kept };
	memo->relay.sink.attribute = keep_attribute;
	memo->relay.sink.problem = note_problem;
	return &memo->relay.sink;
}

void memo_end(struct memo *memo)
{
	if (memo->flawed)
		attribute_list_clear(memo->kept);
}

void memo_replay(const struct attribute_list *kept, struct sink *sink)
{
	for (size_t i = 0; i < kept->count; i++)
		sink->attribute(sink, &kept->items[i]);
}
