/* SPDX-License-Identifier: MIT */
/* The devices as 'list' shows them in JSON, for other commands to repeat. */
#pragma once

#include "common/columns.h"
#include "common/rows.h"

json_t *rows_to_json(const struct rows *rows, const struct columns *columns);
