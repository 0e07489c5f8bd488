/* SPDX-License-Identifier: MIT */
#include "model/reply.h"

#include <string.h>

void emit_reply(struct sink *sink, struct reply reply)
{
	reply.partition = sink->partition;
	sink->reply(sink, &reply);
}

void emit_process(struct sink *sink, struct process_report process)
{
	emit_reply(sink, (struct reply){ .kind = REPLY_PROCESS, .process = process });
}

void emit_setting_range(struct sink *sink, enum accel_setting setting,
			const struct setting_range *range, const struct saved_state *saved)
{
	struct setting_report report = { .setting = setting, .range = *range, .saved = *saved };

	emit_reply(sink, (struct reply){ .kind = REPLY_SETTING, .setting = report });
}

void emit_choice(struct sink *sink, enum accel_setting setting, int64_t mhz, int64_t memory_mhz)
{
	struct clock_choice choice = { .setting = setting, .mhz = mhz, .memory_mhz = memory_mhz };

	emit_reply(sink, (struct reply){ .kind = REPLY_CLOCK_CHOICE, .choice = choice });
}

static bool is_bool(const bool *flag)
{
	return *(const unsigned char *)flag <= 1;
}

bool reply_is_valid(const struct reply *reply)
{
	switch (reply->kind) {
	case REPLY_PROCESS:
		return reply->process.origin >= PROCESS_FROM_LIBRARY &&
		       reply->process.origin <= PROCESS_FROM_QUEUES &&
		       is_bool(&reply->process.computes);
	case REPLY_DEVICE_USE:
	case REPLY_COMPLETE:
	case REPLY_COMPUTE_COMPLETE:
		return true;
	case REPLY_CLIENT:
		return is_bool(&reply->client.is_timed);
	case REPLY_ENGINE:
		return memchr(reply->engine.name, '\0', sizeof(reply->engine.name)) &&
		       is_bool(&reply->engine.computes);
	case REPLY_SETTING:
		return accel_setting_name(reply->setting.setting) &&
		       accel_status_name(reply->setting.range.status) &&
		       is_bool(&reply->setting.range.is_forbidden) &&
		       is_bool(&reply->setting.range.is_continuous) &&
		       is_bool(&reply->setting.range.is_irreversible);
	case REPLY_CLOCK_CHOICE:
		return accel_setting_name(reply->choice.setting);
	case REPLY_SET_RESULT:
		return (unsigned)reply->set_result <= SET_FAILED;
	}
	return false;
}
