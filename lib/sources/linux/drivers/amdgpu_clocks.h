/* SPDX-License-Identifier: MIT */
/* amdgpu's three controls of a clock: the mode, the allowed levels, and the range. */
#pragma once

#include "sources/linux/drivers/sysfs_clocks.h"

#define MODE_FILE "power_dpm_force_performance_level"
#define RANGE_FILE "pp_od_clk_voltage"
#define MAX_LEVELS 32

/* Journals hold these numbers. */
enum amdgpu_mode {
	MODE_UNKNOWN = -1,
	MODE_AUTO,
	MODE_LOW,
	MODE_HIGH,
	MODE_MANUAL,
	MODE_PROFILE_STANDARD,
	MODE_PROFILE_MIN_SCLK,
	MODE_PROFILE_MIN_MCLK,
	MODE_PROFILE_PEAK,
	MODE_DETERMINISM,
	MODE_COUNT,
};

struct clock_levels {
	int64_t mhz[MAX_LEVELS]; /* 0 for one that may be no level */
	int count;
	int64_t current;
};

struct mhz_range {
	int64_t minimum, maximum;
};

/* amdgpu_mode.c */
enum amdgpu_mode amdgpu_read_mode(struct card *card, char name[SYSFS_LINE_SIZE]);
void amdgpu_set_mode(struct change *change, enum amdgpu_mode mode);

/* amdgpu_levels.c */
const char *amdgpu_levels_file(enum accel_setting setting);
enum accel_status amdgpu_read_levels(struct card *card, enum accel_setting setting,
				     struct clock_levels *levels);

/* Which levels are allowed cannot be read, but the present clock can prove that all are. */
bool amdgpu_levels_are_all_allowed(const struct clock_levels *levels);

/* These need the mode "manual", and enter it. */
void amdgpu_allow_levels(struct change *change, enum accel_setting setting, int first, int last);
void amdgpu_force_level(struct change *change, enum accel_setting setting, int64_t mhz);

/*
 * amdgpu_range.c. Gives the range of the graphics clock that is in force, and the lowest minimum
 * that the file would take, or 0. Unsupported unless the range could be changed and written back.
 */
enum accel_status amdgpu_read_range(struct card *card, struct mhz_range *range, int64_t *lowest);

/* These go through the mode "manual", unless the mode is "perf_determinism". */
void amdgpu_lock_range(struct change *change, int64_t mhz);
void amdgpu_restore_range(struct change *change, enum amdgpu_mode mode, struct mhz_range range);
