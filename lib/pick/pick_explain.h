/* SPDX-License-Identifier: MIT */
/* The reasons for a pick's result, or for its failure. */
#pragma once

#include "pick/picker.h"

/* These say why the request cannot be met, and return -1. */
int pick_explain_not_included(const struct candidate *candidate, struct accel_error **error);
int pick_explain_shortage(const struct picker *picker, struct accel_error **error);

/* Fills in the choice's reasons. */
void pick_explain_choice(const struct picker *picker, struct accel_choice *choice);
