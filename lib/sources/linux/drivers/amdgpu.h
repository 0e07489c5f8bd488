/* SPDX-License-Identifier: MIT */
/* What the files for amdgpu share. */
#pragma once

#include "sources/linux/drivers/driver.h"

/* Every revision fits a page, and some copies are padded to one. */
#define GPU_METRICS_SIZE 8192

void amdgpu_find_kfd_nodes(struct card *card, struct kfd_slot *slot);
void amdgpu_add_sensors(struct card *card);
void amdgpu_sample(struct card *card, struct sample_builder *builder);
void amdgpu_links(struct card *card);
void amdgpu_processes(struct card *card);

extern const struct tuner amdgpu_tuner;

/* The counts are -1 unless the status is fresh. Reading them wakes the device. */
struct ras_counts {
	enum accel_status status;
	int64_t corrected, uncorrected;
};

struct ras_counts amdgpu_read_ras(struct card *card);
