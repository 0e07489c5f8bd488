/* SPDX-License-Identifier: MIT */
/* amdgpu's binary gpu_metrics file. */
#pragma once

#include "sources/linux/drivers/sensors.h"

/* The file's format: 1 for discrete cards, more for APUs, or -1 if the file is broken. */
int gpu_metrics_format(const char *bytes, size_t size);

/*
 * Fills in what the builder lacks. Returns the fields that this card's file offers, so that it need
 * not be read when none of them is missing. A revision that we do not know offers nothing.
 */
struct field_set gpu_metrics_decode(const char *bytes, size_t size, struct sample_builder *builder);
