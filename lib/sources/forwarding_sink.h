/* SPDX-License-Identifier: MIT */
/* A sink that passes all on to another. Embed it first, and replace the functions of interest. */
#pragma once

#include "model/fact.h"

struct relay {
	struct sink sink;
	struct sink *onward;
};

/* It takes no replies, and so cannot serve an inquiry. */
struct relay relay_to(struct sink *onward);
