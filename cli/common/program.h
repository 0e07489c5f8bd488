/* SPDX-License-Identifier: MIT */
/* The main() that accelctl, accelctl-top and accelctl-serve share. */
#pragma once

#include "command.h"

/* Parses the command line, runs the command, and returns the exit status. */
int program_main(const struct program *program, int argc, char **argv);
