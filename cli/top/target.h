/* SPDX-License-Identifier: MIT */
/* A process to send a signal to, held so that no other that gets its PID can be hit instead. */
#pragma once

#include "gauge.h"

struct target {
	int pid; /* 0 if none is held */
	int directory;
	struct label user, command;
	size_t choice; /* among the signals */
};

struct signal_choice {
	int number;
	const char *name, *effect;
};

/* NULL past the last. */
const struct signal_choice *signal_choice_at(size_t index);

/*
 * The process must be of this machine, from a list whose reading began at that time by
 * sampling_clock(). These return NULL, or why they refuse.
 */
const char *target_hold(struct target *target, const struct accel_process *process, double listed);
const char *target_signal(const struct target *target);
void target_release(struct target *target);
