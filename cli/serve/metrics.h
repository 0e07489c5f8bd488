/* SPDX-License-Identifier: MIT */
/* The groups of metrics. Each is written by a file of its own. */
#pragma once

#include "collection.h"
#include "exposition.h"

void write_info_metrics(struct exposition *out, const struct collection *collection);
void write_state_metrics(struct exposition *out, const struct collection *collection);
void write_readings(struct exposition *out, const struct collection *collection);
void write_usage(struct exposition *out, const struct collection *collection, bool per_process);
void write_dcgm(struct exposition *out, const struct collection *collection);
