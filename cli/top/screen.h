/* SPDX-License-Identifier: MIT */
/* Taking over the terminal, and giving it back whatever happens. */
#pragma once

#include "common/cli.h"

/* Complains and is false unless there is a terminal to draw on and to read keys from. */
bool screen_check(void);

/* Complains if it fails. Call it before starting a thread, which must inherit its signal mask. */
bool screen_open(void);
void screen_close(void);

/*
 * Waits for a key, for the other descriptor, or for so many milliseconds (-1 is for ever), and
 * sees to resizing and Ctrl-Z. False if the terminal has gone.
 */
bool screen_wait(int other, int milliseconds);

/* Keys are characters, or for curses' KEY_ codes, these. */
#define SPECIAL(code) (-(code))

/* The next key, or 0 if none is waiting. */
int screen_next_key(void);
