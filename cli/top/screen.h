/* SPDX-License-Identifier: MIT */
/* Sets the terminal up, and restores it however the program ends. */
#pragma once

#include "common/cli.h"

/* Prints an error and returns false unless there is a terminal to draw on and to read keys from. */
bool screen_check(void);

/*
 * Prints an error if it fails. Call it before starting a thread, which must inherit its signal
 * mask.
 */
bool screen_open(void);
void screen_close(void);

/*
 * Waits for a key, for the other descriptor, or for that many milliseconds (-1 is forever), and
 * handles resizing and Ctrl-Z. False if the terminal has gone.
 */
bool screen_wait(int other, int milliseconds);

/* Keys are characters, or for curses' KEY_ codes, these. */
#define SPECIAL(code) (-(code))

/* The next key, or 0 if none is waiting. */
int screen_next_key(void);
