/* SPDX-License-Identifier: MIT */
/* A Container Device Interface spec, in JSON. */
#pragma once

#include "export/edits.h"

bool cdi_kind_is_valid(const char *kind);
