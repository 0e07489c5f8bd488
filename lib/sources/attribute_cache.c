/* SPDX-License-Identifier: MIT */
#include "sources/attribute_cache.h"

static void keep_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct attribute_cache *cache = (struct attribute_cache *)sink;

	cache->had_error |= !attribute_list_add(cache->kept, attribute);
	cache->forwarder.next->attribute(cache->forwarder.next, attribute);
}

static void note_problem(struct sink *sink, const struct problem *problem)
{
	struct attribute_cache *cache = (struct attribute_cache *)sink;

	cache->had_error = true;
	cache->forwarder.next->problem(cache->forwarder.next, problem);
}

struct sink *attribute_cache_begin(struct attribute_cache *cache, struct attribute_list *kept,
				   struct sink *next)
{
	attribute_list_clear(kept);
	*cache = (struct attribute_cache){ .forwarder = forwarding_sink_to(next), .kept = kept };
	cache->forwarder.sink.attribute = keep_attribute;
	cache->forwarder.sink.problem = note_problem;
	return &cache->forwarder.sink;
}

void attribute_cache_end(struct attribute_cache *cache)
{
	if (cache->had_error)
		attribute_list_clear(cache->kept);
}

void attribute_cache_replay(const struct attribute_list *kept, struct sink *sink)
{
	for (size_t i = 0; i < kept->count; i++)
		sink->attribute(sink, &kept->items[i]);
}
