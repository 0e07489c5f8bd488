/* SPDX-License-Identifier: MIT */
#include "context/rest.h"

#define IDLE_BEFORE_REST (2 * SECOND)
#define REST_LENGTH (30 * SECOND)

/* Each rest in vain makes the next wait 32 times longer: a minute, then half an hour. */
#define MOST_IN_VAIN 2
#define SHIFT_PER_VAIN_REST 5

bool rest_is_resting(struct rest *rest, uint64_t now)
{
	if (rest->until && now >= rest->until) {
		rest->until = 0;
		rest->in_vain += rest->in_vain < MOST_IN_VAIN;
	}
	return rest->until;
}

bool rest_note_sample(struct rest *rest, bool idle_and_able_to_suspend, uint64_t now)
{
	if (!idle_and_able_to_suspend || !rest->idle_since) {
		rest->idle_since = idle_and_able_to_suspend ? now : 0;
		return false;
	}
	if (now - rest->idle_since < IDLE_BEFORE_REST << (SHIFT_PER_VAIN_REST * rest->in_vain))
		return false;
	rest->idle_since = 0;
	rest->until = now + REST_LENGTH;
	return true;
}

void rest_note_asleep(struct rest *rest)
{
	*rest = (struct rest){ 0 };
}
