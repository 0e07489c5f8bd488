/* SPDX-License-Identifier: MIT */
/* A sink that passes facts on and keeps the attributes, so that constants are asked for once. */
#pragma once

#include "model/description.h"
#include "sources/relay.h"

struct memo {
	struct relay relay;
	struct description *kept;
	bool flawed;
};

/* Empties kept, and returns the sink to emit to. */
struct sink *memo_begin(struct memo *memo, struct description *kept, struct sink *onward);

/* Keeps nothing if there was a problem, so that the questions are asked again. */
void memo_end(struct memo *memo);

void memo_replay(const struct description *kept, struct sink *sink);
