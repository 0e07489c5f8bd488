/* SPDX-License-Identifier: MIT */
/* The mode, which the driver calls the performance level. */
#include "sources/linux/drivers/amdgpu_clocks.h"
#include "util/text.h"

static const char *const names[MODE_COUNT] = {
	[MODE_AUTO] = "auto",
	[MODE_LOW] = "low",
	[MODE_HIGH] = "high",
	[MODE_MANUAL] = "manual",
	[MODE_PROFILE_STANDARD] = "profile_standard",
	[MODE_PROFILE_MIN_SCLK] = "profile_min_sclk",
	[MODE_PROFILE_MIN_MCLK] = "profile_min_mclk",
	[MODE_PROFILE_PEAK] = "profile_peak",
	[MODE_DETERMINISM] = "perf_determinism",
};

enum amdgpu_mode amdgpu_read_mode(struct card *card, char name[SYSFS_LINE_SIZE])
{
	char buffer[SYSFS_LINE_SIZE];
	const char *text = sysfs_text(&card->directory, MODE_FILE, buffer, sizeof(buffer));

	text_copy(name, SYSFS_LINE_SIZE, text ? text : "unreadable");
	for (enum amdgpu_mode mode = MODE_AUTO; mode < MODE_COUNT; mode++)
		if (text_equal(text, names[mode]))
			return mode;
	return MODE_UNKNOWN;
}

void amdgpu_set_mode(struct change *change, enum amdgpu_mode mode)
{
	char name[SYSFS_LINE_SIZE];

	change_write(change, &change->card->directory, MODE_FILE, names[mode]);
	if (!change->failed && amdgpu_read_mode(change->card, name) != mode)
		change_fail(change, MODE_FILE " reads back as %.40s, not %s", name, names[mode]);
}
