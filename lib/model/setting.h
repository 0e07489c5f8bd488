/* SPDX-License-Identifier: MIT */
/*
 * What sources say of clocks and power limits. Clocks are in MHz and limits in microwatts.
 *
 *   REQUEST_SETTINGS  is answered with an offer for each setting, its choices and what it holds
 *   REQUEST_RESTORE   takes a setting and what it held, and is answered with an outcome
 *   REQUEST_TUNE      takes the same with a value for its first number, and is answered likewise
 */
#pragma once

#include <accelctl/clocks.h>

#include "model/fact.h"

#define SETTING_COUNT (ACCEL_SETTING_POWER_LIMIT + 1)
#define WATT INT64_C(1000000)
#define MAX_MHZ 100000
#define MAX_MICROWATTS (100000 * WATT)

enum setting_reply {
	REPLY_RANGE,
	REPLY_CHOICE,
	REPLY_SAVED_STATE,
	REPLY_SET_RESULT,
};

/* A number that is not known is -1. */
struct setting_range {
	enum accel_status status;
	bool is_forbidden; /* known without trying */
	int64_t current, lowest, highest;
	int64_t step; /* of a power limit */
};

#define SAVED_STATE_NUMBERS 6

/* What it takes to put a setting back. Journals keep it, so a driver's use of it never changes. */
struct saved_state {
	int64_t numbers[SAVED_STATE_NUMBERS];
};

enum set_result {
	SET_DONE,
	SET_REFUSED, /* and nothing has changed */
	SET_FAILED,
};

static inline struct setting_range setting_range_of(enum accel_status status)
{
	return (struct setting_range){ status, false, -1, -1, -1, 1 };
}

void emit_setting_range(struct sink *sink, enum accel_setting setting,
			const struct setting_range *range, const struct saved_state *saved);

/* A supported clock. It goes with the given memory clock, or with any if that is 0. */
void emit_choice(struct sink *sink, enum accel_setting setting, int64_t mhz, int64_t memory_mhz);
void emit_set_result(struct sink *sink, enum set_result result);

struct setting_range setting_range_from_reply(const struct reply *reply);

/* From the numbers of a reply or an inquiry, which start with the setting. */
struct saved_state saved_state_unpack(const int64_t *numbers);
void saved_state_pack(int64_t *numbers, enum accel_setting setting,
		      const struct saved_state *saved);

/* As in a sentence: "memory clock". */
const char *setting_words(enum accel_setting setting);
