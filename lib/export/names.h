/* SPDX-License-Identifier: MIT */
/* Names that other programs accept, made from a driver's text. */
#pragma once

#include "util/base.h"

/*
 * Copies ASCII letters and digits, and those of "kept" that stand between them. A run of anything
 * else becomes one filler. What does not fit is cut off. Names in Slurm, CDI and Kubernetes are so.
 */
void make_name(char *name, size_t size, const char *text, const char *kept, char filler);
