/* SPDX-License-Identifier: MIT */
/*
 * What sources say of clocks and power limits. Clocks are in MHz and limits in microwatts.
 *
 *   INQUIRE_SETTINGS  is answered with an offer for each setting, its choices and what it holds
 *   INQUIRE_RESTORE   takes a setting and what it held, and is answered with an outcome
 *   INQUIRE_TUNE      takes the same with a value for its first number, and is answered likewise
 */
#pragma once

#include <accelctl/clocks.h>

#include "model/fact.h"

#define SETTING_COUNT (ACCEL_SETTING_POWER_LIMIT + 1)
#define WATT INT64_C(1000000)
#define HIGHEST_MHZ 100000
#define HIGHEST_MICROWATTS (100000 * WATT)

enum setting_reply {
	REPLY_OFFER,
	REPLY_CHOICE,
	REPLY_HELD,
	REPLY_OUTCOME,
};

/* A number that is not known is -1. */
struct offer {
	enum accel_status status;
	bool is_forbidden; /* known without trying */
	int64_t current, lowest, highest;
	int64_t grain; /* of a power limit */
};

#define HELD_NUMBERS 6

/* What it takes to put a setting back. Journals keep it, so a driver's use of it never changes. */
struct held {
	int64_t numbers[HELD_NUMBERS];
};

enum outcome {
	OUTCOME_DONE,
	OUTCOME_REFUSED, /* and nothing has changed */
	OUTCOME_FAILED,
};

static inline struct offer offer_of(enum accel_status status)
{
	return (struct offer){ status, false, -1, -1, -1, 1 };
}

void emit_offer(struct sink *sink, enum accel_setting setting, const struct offer *offer,
		const struct held *held);

/* A supported clock. It goes with the given memory clock, or with any if that is 0. */
void emit_choice(struct sink *sink, enum accel_setting setting, int64_t mhz, int64_t memory_mhz);
void emit_outcome(struct sink *sink, enum outcome outcome);

struct offer offer_from_reply(const struct reply *reply);

/* From the numbers of a reply or an inquiry, which start with the setting. */
struct held held_unpack(const int64_t *numbers);
void held_pack(int64_t *numbers, enum accel_setting setting, const struct held *held);

/* As in a sentence: "memory clock". */
const char *setting_words(enum accel_setting setting);
