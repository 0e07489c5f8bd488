/* SPDX-License-Identifier: MIT */
/* Checks an output file early, before work that could not be repeated. */
#pragma once

#include "cli.h"

/* Prints an error and returns false if the file could not be written. */
bool can_write(const char *path);
