/* SPDX-License-Identifier: MIT */
#include "model/setting.h"

#include <string.h>

_Static_assert(SAVED_STATE_NUMBERS < ARRAY_SIZE((struct source_request){ 0 }.numbers),
	       "it fits an inquiry");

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

struct saved_state saved_state_unpack(const int64_t *numbers)
{
	struct saved_state saved;

	memcpy(saved.numbers, numbers + 1, sizeof(saved.numbers));
	return saved;
}

void saved_state_pack(int64_t *numbers, enum accel_setting setting, const struct saved_state *saved)
{
	numbers[0] = setting;
	memcpy(numbers + 1, saved->numbers, sizeof(saved->numbers));
}

void emit_setting_range(struct sink *sink, enum accel_setting setting,
			const struct setting_range *range, const struct saved_state *saved)
{
	struct reply reply = { .kind = REPLY_SAVED_STATE };

	emit_reply(sink, (struct reply){ .kind = REPLY_RANGE,
					 .numbers = { setting, range->status, range->is_forbidden,
						      range->current, range->lowest, range->highest,
						      range->step } });
	saved_state_pack(reply.numbers, setting, saved);
	emit_reply(sink, reply);
}

static int64_t plausible(int64_t number, int64_t highest)
{
	return number >= 0 && number <= highest ? number : -1;
}

struct setting_range setting_range_from_reply(const struct reply *reply)
{
	const int64_t *numbers = reply->numbers;
	int64_t most = numbers[0] == ACCEL_SETTING_POWER_LIMIT ? MAX_MICROWATTS : MAX_MHZ;
	enum accel_status status = (enum accel_status)numbers[1];

	return (struct setting_range){ accel_status_name(status) ? status
								 : ACCEL_STATUS_UNAVAILABLE,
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

void emit_set_result(struct sink *sink, enum set_result result)
{
	emit_reply(sink, (struct reply){ .kind = REPLY_SET_RESULT, .numbers = { result } });
}
