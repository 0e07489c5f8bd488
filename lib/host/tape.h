/* SPDX-License-Identifier: MIT */
/* A capture's answers, looked up by what was asked. It belongs to one thread at a time. */
#pragma once

#include "model/entry.h"

struct tape;

/* Keeps a copy of the entries. NULL if memory ran out. */
struct tape *tape_new(struct values entries);
void tape_free(struct tape *tape);

/* Whether it says that it is simulated. Such a tape never runs out, but starts again. */
bool tape_is_simulated(const struct tape *tape);

/*
 * Moves to the next reading. False once there is none, but its clocks go on. An empty one has no
 * end.
 */
bool tape_advance(struct tape *tape);

/* The latest answer up to the present reading, else the first one after it, else NULL. */
const struct entry *tape_find(const struct tape *tape, const char *key);

/* The oldest event that is due and has not been taken, or NULL. */
const struct entry *tape_take_event(struct tape *tape, const char *key);

/* The steady clock as it was noted under this key in this reading, else at the reading's start. */
uint64_t tape_clock(const struct tape *tape, const char *key);
double tape_unix_time(const struct tape *tape);
