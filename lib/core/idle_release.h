/* SPDX-License-Identifier: MIT */
/*
 * An open library can keep a laptop's GPU awake. So once the GPU is idle the library is released
 * for a while, in which the GPU can fall asleep. If it stays awake, as with a display on it,
 * releases become rare.
 */
#pragma once

#include "util/base.h"

/* Zeroed, it is ready for use. */
struct idle_release {
	uint64_t idle_since; /* 0 while busy */
	uint64_t until;	     /* 0 unless it is released */
	unsigned failed_attempts;
};

bool idle_release_is_active(struct idle_release *release, uint64_t now);

/* Call after each sample that the library took part in. True if it should now be released. */
bool idle_release_note_sample(struct idle_release *release, bool idle_and_able_to_suspend,
			      uint64_t now);

/* Ends a release, and forgets how long the devices have been idle. True if there was one. */
bool idle_release_cancel(struct idle_release *release);

/* The devices have gone to sleep, so the library may start again as soon as one wakes. */
void idle_release_note_asleep(struct idle_release *release);
