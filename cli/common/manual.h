/* SPDX-License-Identifier: MIT */
/* The generated part of man/accelctl.1.scd, which 'accelctl __manual' prints. */
#pragma once

#include "command.h"

/* Prints the sections FLAGS and COMMANDS in the syntax of scdoc. */
void manual_print(const struct program *program);
