/* SPDX-License-Identifier: MIT */
/* What an amdgpu device is doing; see amdgpu_sensors.c. */
#pragma once

#include "sources/drivers/driver.h"

/* Every revision fits a page, and some copies are padded to one. */
#define GPU_METRICS_SIZE 8192

void amdgpu_plan(struct card *card);
void amdgpu_sample(struct card *card, struct tally *tally);
