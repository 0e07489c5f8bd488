/* SPDX-License-Identifier: MIT */
/* A sink that passes all on to another. Embed it first, and replace the functions of interest. */
#pragma once

#include "model/fact.h"

struct forwarding_sink {
	struct sink sink;
	struct sink *next;
};

/* It takes no replies, and so cannot serve a request. */
struct forwarding_sink forwarding_sink_to(struct sink *next);
