/* SPDX-License-Identifier: MIT */
/* The flags and help of 'top'. accelctl links them too, to check and complete the command line. */
#pragma once

#include "common/command.h"

#define KEY_WIDTH 16

struct key_help {
	const char *keys, *meaning;
};

/* Ends with { 0 }. */
extern const struct key_help top_keys[];

extern const struct command top_command;
