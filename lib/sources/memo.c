/* SPDX-License-Identifier: MIT */
#include "sources/memo.h"

static void keep_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct memo *memo = (struct memo *)sink;

	memo->flawed |= !description_add(memo->kept, attribute);
	memo->onward->attribute(memo->onward, attribute);
}

static void pass_problem(struct sink *sink, const struct problem *problem)
{
	struct memo *memo = (struct memo *)sink;

	memo->flawed = true;
	memo->onward->problem(memo->onward, problem);
}

static void pass_announcement(struct sink *sink, const char *operation)
{
	announce(((struct memo *)sink)->onward, operation);
}

struct sink *memo_begin(struct memo *memo, struct description *kept, struct sink *onward)
{
	description_clear(kept);
	*memo = (struct memo){ { keep_attribute, NULL, pass_problem, pass_announcement,
				 WHOLE_DEVICE, NULL },
			       onward,
			       kept,
			       false };
	return &memo->sink;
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
