/* SPDX-License-Identifier: MIT */
/* A whole device's utilisation, summed from its DRM clients, for drivers that give no other. */
#pragma once

#include "sources/linux/drivers/driver.h"

/* The card keeps what it needs for the next sample in `usage`. */
void drm_usage_sample(struct card *card, struct sample_builder *builder);
void drm_usage_free(struct drm_usage *usage);

/* Counts an engine's busy nanoseconds towards the utilisation, which is the busiest engine's. */
void drm_emit_busy_time(struct sample_builder *builder, size_t engine, const char *name,
			uint64_t nanoseconds, uint64_t now);
