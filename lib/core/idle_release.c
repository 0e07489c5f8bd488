/* SPDX-License-Identifier: MIT */
#include "core/idle_release.h"

#define IDLE_BEFORE_REST (2 * SECOND)
#define REST_LENGTH (30 * SECOND)

/* Each rest in vain makes the next wait 32 times longer: a minute, then half an hour. */
#define MAX_FAILED_ATTEMPTS 2
#define SHIFT_PER_VAIN_REST 5

bool idle_release_is_resting(struct idle_release *rest, uint64_t now)
{
	if (rest->until && now >= rest->until) {
		rest->until = 0;
		rest->failed_attempts += rest->failed_attempts < MAX_FAILED_ATTEMPTS;
	}
	return rest->until;
}

bool idle_release_note_sample(struct idle_release *rest, bool idle_and_able_to_suspend,
			      uint64_t now)
{
	if (!idle_and_able_to_suspend || !rest->idle_since) {
		rest->idle_since = idle_and_able_to_suspend ? now : 0;
		return false;
	}
	if (now - rest->idle_since < IDLE_BEFORE_REST
					     << (SHIFT_PER_VAIN_REST * rest->failed_attempts))
		return false;
	rest->idle_since = 0;
	rest->until = now + REST_LENGTH;
	return true;
}

void idle_release_note_asleep(struct idle_release *rest)
{
	*rest = (struct idle_release){ 0 };
}
