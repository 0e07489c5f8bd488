/* SPDX-License-Identifier: MIT */
/* The devices as 'list' shows them in JSON, for other commands to repeat. */
#pragma once

#include "common/columns.h"
#include "common/rows.h"

/* The whole device in that row, with the partitions in the rows that follow. */
json_t *row_to_json(const struct rows *rows, size_t row, const struct columns *columns);
