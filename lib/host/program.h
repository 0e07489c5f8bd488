/* SPDX-License-Identifier: MIT */
/*
 * Finding our own programs and data, in a build tree or in an installed tree that may have moved.
 */
#pragma once

#include "host/host.h"

/* Each leaves the place where it should have been, if it returns false. */
bool program_find(const char *name, struct path *found);
bool program_find_demos(struct path *found);

/* In the directory of another program, which may be NULL. */
bool program_find_beside(const char *other, const char *name, struct path *found);
