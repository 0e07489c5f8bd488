/* SPDX-License-Identifier: MIT */
/*
 * Timeouts that count only the time in which this process runs. A scheduler may freeze a job, and
 * whatever we wait for is then frozen too. No clock leaves that time out. So we wait in short
 * steps, and take a step that lasts far too long for a pause.
 */
#pragma once

#include "util/base.h"

#define MAX_COUNTDOWN_STEP (100 * MILLISECOND)

/* The longest that a wait with this timeout may sleep at once. */
static inline uint64_t countdown_step(uint64_t timeout)
{
	return min_u64(timeout / 10 + 1, MAX_COUNTDOWN_STEP);
}

/* How much of the time that one step took counts against the timeout. */
static inline uint64_t countdown_counted(uint64_t timeout, uint64_t took)
{
	return min_u64(took, 2 * countdown_step(timeout));
}

struct countdown {
	uint64_t timeout, left, checked_at;
};

static inline struct countdown countdown_start(uint64_t timeout, uint64_t now)
{
	return (struct countdown){ .timeout = timeout, .left = timeout, .checked_at = now };
}

/* Call it after each step. */
static inline bool countdown_is_over(struct countdown *countdown, uint64_t now)
{
	uint64_t counted = countdown_counted(countdown->timeout, now - countdown->checked_at);

	countdown->left -= min_u64(counted, countdown->left);
	countdown->checked_at = now;
	return !countdown->left;
}

/* When the present step ends. */
static inline uint64_t countdown_wake_at(const struct countdown *countdown)
{
	return countdown->checked_at + min_u64(countdown->left, countdown_step(countdown->timeout));
}
