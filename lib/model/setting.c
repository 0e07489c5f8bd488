/* SPDX-License-Identifier: MIT */
#include "model/setting.h"

#include <string.h>

_Static_assert(HELD_NUMBERS < ARRAY_SIZE((struct inquiry){ 0 }.numbers), "it fits an inquiry");

const char *accel_setting_name(enum accel_setting setting)
{
	static const char *const names[] = { "graphics_clock", "memory_clock", "power_limit" };

	return NAME_IN(names, setting);
}

const char *setting_words(enum accel_setting setting)
{
	static const char *const words[] = { "graphics clock", "memory clock", "power limit" };

	return NAME_IN(words, setting);
}

struct held held_unpack(const int64_t *numbers)
{
	struct held held;

	memcpy(held.numbers, numbers + 1, sizeof(held.numbers));
	return held;
}

void held_pack(int64_t *numbers, enum accel_setting setting, const struct held *held)
{
	numbers[0] = setting;
	memcpy(numbers + 1, held->numbers, sizeof(held->numbers));
}

void emit_offer(struct sink *sink, enum accel_setting setting, const struct offer *offer,
		const struct held *held)
{
	struct reply reply = { .kind = REPLY_HELD };

	emit_reply(sink, (struct reply){ .kind = REPLY_OFFER,
					 .numbers = { setting, offer->status, offer->is_forbidden,
						      offer->current, offer->lowest, offer->highest,
						      offer->grain } });
	held_pack(reply.numbers, setting, held);
	emit_reply(sink, reply);
}

static int64_t plausible(int64_t number, int64_t highest)
{
	return number >= 0 && number <= highest ? number : -1;
}

struct offer offer_from_reply(const struct reply *reply)
{
	const int64_t *numbers = reply->numbers;
	int64_t most = numbers[0] == ACCEL_SETTING_POWER_LIMIT ? HIGHEST_MICROWATTS : HIGHEST_MHZ;
	enum accel_status status = (enum accel_status)numbers[1];

	return (struct offer){ accel_status_name(status) ? status : ACCEL_STATUS_UNAVAILABLE,
			       numbers[2],
			       plausible(numbers[3], most),
			       plausible(numbers[4], most),
			       plausible(numbers[5], most),
			       plausible(numbers[6], WATT) > 0 ? numbers[6] : 1 };
}

void emit_choice(struct sink *sink, enum accel_setting setting, int64_t mhz, int64_t memory_mhz)
{
	emit_reply(sink,
		   (struct reply){ .kind = REPLY_CHOICE, .numbers = { setting, mhz, memory_mhz } });
}

void emit_outcome(struct sink *sink, enum outcome outcome)
{
	emit_reply(sink, (struct reply){ .kind = REPLY_OUTCOME, .numbers = { outcome } });
}
