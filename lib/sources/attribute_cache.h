/* SPDX-License-Identifier: MIT */
/* A sink that passes facts on and keeps the attributes, so that constants are asked for once. */
#pragma once

#include "model/attribute_list.h"
#include "sources/forwarding_sink.h"

struct attribute_cache {
	struct forwarding_sink forwarder;
	struct attribute_list *kept;
	bool had_error;
};

/* Empties kept, and returns the sink to emit to. */
struct sink *attribute_cache_begin(struct attribute_cache *cache, struct attribute_list *kept,
				   struct sink *next);

/* Keeps nothing if there was a problem, so that the attributes are read again. */
void attribute_cache_end(struct attribute_cache *cache);

void attribute_cache_replay(const struct attribute_list *kept, struct sink *sink);
