/* SPDX-License-Identifier: MIT */
/* A sink that passes facts on and keeps the attributes, so that constants are asked for once. */
#pragma once

#include "model/attribute_list.h"
#include "sources/forwarding_sink.h"

struct memo {
	struct relay relay;
	struct attribute_list *kept;
	bool flawed;
};

/* Empties kept, and returns the sink to emit to. */
struct sink *memo_begin(struct memo *memo, struct attribute_list *kept, struct sink *onward);

/* Keeps nothing if there was a problem, so that the questions are asked again. */
void memo_end(struct memo *memo);

void memo_replay(const struct attribute_list *kept, struct sink *sink);
