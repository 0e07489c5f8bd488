/* SPDX-License-Identifier: MIT */
/* Where a parser sends its facts. */
#pragma once

#include "model/fact.h"

struct fact_output {
	/* Begins the next device. The sink that it returned before is then no longer used. */
	struct sink *(*next_device)(struct fact_output *output);
	struct sink *warnings; /* for problems that concern no single device */
};
