/* SPDX-License-Identifier: MIT */
/* Shell completion: 'accelctl __complete WORD...'. It opens no machine, so Tab never blocks. */
#pragma once

#include "command.h"

/*
 * The words follow the program's name and end with NULL; the last is the one being typed. Prints a
 * line for each candidate: the word, a tab and its meaning. The lines ":files", ":commands" and
 * ":users" ask the shell to add its own.
 */
void complete_print(const struct program *program, char **words);
