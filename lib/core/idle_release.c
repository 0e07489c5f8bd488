/* SPDX-License-Identifier: MIT */
#include "core/idle_release.h"

#define IDLE_BEFORE_RELEASE (2 * SECOND)
#define RELEASE_PERIOD (30 * SECOND)

/*
 * Each release after which the GPU stays awake makes the next wait 32 times longer: a minute, then
 * half an hour.
 */
#define MAX_FAILED_ATTEMPTS 2
#define SHIFT_PER_FAILED_ATTEMPT 5

bool idle_release_is_active(struct idle_release *release, uint64_t now)
{
	if (release->until && now >= release->until) {
		release->until = 0;
		release->failed_attempts += release->failed_attempts < MAX_FAILED_ATTEMPTS;
	}
	return release->until;
}

bool idle_release_note_sample(struct idle_release *release, bool idle_and_able_to_suspend,
			      uint64_t now)
{
	if (!idle_and_able_to_suspend || !release->idle_since) {
		release->idle_since = idle_and_able_to_suspend ? now : 0;
		return false;
	}
	if (now - release->idle_since <
	    IDLE_BEFORE_RELEASE << (SHIFT_PER_FAILED_ATTEMPT * release->failed_attempts))
		return false;
	release->idle_since = 0;
	release->until = now + RELEASE_PERIOD;
	return true;
}

bool idle_release_cancel(struct idle_release *release)
{
	bool was_released = release->until;

	release->idle_since = release->until = 0;
	return was_released;
}

void idle_release_note_asleep(struct idle_release *release)
{
	*release = (struct idle_release){ 0 };
}
