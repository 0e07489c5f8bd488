/* SPDX-License-Identifier: MIT */
/* Undoes what editors, shells and terminals do to a file. */
#pragma once

#include "util/parse_error.h"

/* It bounds what a corrupt file can cost. */
#define MAX_TEXT_LINES 2000000

/*
 * Converts a file to UTF-8 with plain newlines and no terminal codes. Every line keeps its number.
 * The caller frees the text. Returns NULL on error.
 */
char *clean_text(const char *bytes, size_t size, struct parse_error *error);
