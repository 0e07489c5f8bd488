/* SPDX-License-Identifier: MIT */
/* A clock's levels, in pp_dpm_sclk and pp_dpm_mclk. Writing their numbers allows only those. */
#include <string.h>

#include "sources/linux/drivers/amdgpu_clocks.h"
#include "util/error_numbers.h"
#include "util/text.h"

/* A clock that is held at a level reads closer to it than this. */
#define LEVEL_MARGIN_MHZ 100

const char *amdgpu_levels_file(enum accel_setting setting)
{
	return setting == ACCEL_SETTING_MEMORY_CLOCK ? "pp_dpm_mclk" : "pp_dpm_sclk";
}

/* The lines are such as "1: 2100Mhz *". A marked "S" is the clock of deep sleep, and no level. */
static bool parse_levels(const char *text, struct clock_levels *levels, int *marked)
{
	while (*text) {
		const char *end = text + strcspn(text, "\n");
		const char *at = text + strspn(text, "S0123456789");
		bool is_marked = memchr(text, '*', (size_t)(end - text));
		uint64_t mhz;

		at = at > text ? text_after(at, ": ") : NULL;
		if (!at || !text_scan_u64(&at, 10, &mhz) || mhz > MAX_MHZ ||
		    levels->count == MAX_LEVELS)
			return false;
		if (is_marked)
			levels->current = (int64_t)mhz;
		if (is_marked && *text != 'S')
			*marked = levels->count;
		if (!is_marked || *text != 'S')
			levels->mhz[levels->count++] = (int64_t)mhz;
		text = end + (*end == '\n');
	}
	return levels->count;
}

enum accel_status amdgpu_read_levels(struct card *card, enum accel_setting setting,
				     struct clock_levels *levels)
{
	struct path path = directory_path(&card->directory, amdgpu_levels_file(setting));
	char buffer[SYSFS_PAGE_SIZE];
	int marked = -1;
	ptrdiff_t length = card_read(card, path.text, buffer, sizeof(buffer));
	const char *text = length < 0 ? NULL : text_from_file(buffer, (size_t)length);

	*levels = (struct clock_levels){ .current = -1 };
	if (length < 0)
		return sysfs_failure(card_sink(card), path.text, (int)length);
	if (text && !*text)
		return ACCEL_STATUS_UNSUPPORTED;
	if (!text || !parse_levels(text, levels, &marked)) {
		sysfs_report_bad_data(card_sink(card), path.text, text);
		*levels = (struct clock_levels){ .current = -1 };
		return ACCEL_STATUS_UNAVAILABLE;
	}

	/* A fine-grained clock has two levels, and shows its present value as one between them. */
	if (setting == ACCEL_SETTING_GRAPHICS_CLOCK && levels->count == 3 && marked == 1)
		levels->mhz[1] = 0;
	return ACCEL_STATUS_FRESH;
}

/* Of a fine-grained clock's two levels, either alone would hold the clock there. */
bool amdgpu_levels_are_all_allowed(const struct clock_levels *levels)
{
	if (levels->count == 3 && !levels->mhz[1])
		return levels->current > levels->mhz[0] + LEVEL_MARGIN_MHZ &&
		       levels->current < levels->mhz[2] - LEVEL_MARGIN_MHZ;
	return levels->count == 1;
}

static struct strbuf list_levels(int first, int last)
{
	struct strbuf list = strfmt("%d", first);

	while (first < last)
		list = strfmt("%s %d", list.text, ++first);
	return list;
}

/* Of three lines the last may be level 1. Radeons take 2 for it all the same; Instincts refuse. */
void amdgpu_allow_levels(struct change *change, enum accel_setting setting, int first, int last)
{
	const struct directory *directory = &change->card->directory;

	amdgpu_set_mode(change, MODE_MANUAL);
	if (setting == ACCEL_SETTING_GRAPHICS_CLOCK && last == 2) {
		int error = change_try(change, directory, amdgpu_levels_file(setting),
				       list_levels(first, last).text);

		if (!error)
			return;
		if (error == -ERR_INVAL) {
			last = 1;
			first = first ? 1 : 0;
		}
	}
	change_write(change, directory, amdgpu_levels_file(setting), list_levels(first, last).text);
}

/* A card that refuses a level would refuse to be restored as well, so it gets its mode back now. */
static void allow_only(struct change *change, enum accel_setting setting, int level)
{
	struct change rollback = { .card = change->card };
	char name[SYSFS_LINE_SIZE];
	enum amdgpu_mode mode = amdgpu_read_mode(change->card, name);

	amdgpu_allow_levels(change, setting, level, level);
	if (change->was_invalid && mode != MODE_UNKNOWN) {
		amdgpu_set_mode(&rollback, mode);
		change->touched = rollback.failed;
	}
}

void amdgpu_force_level(struct change *change, enum accel_setting setting, int64_t mhz)
{
	struct clock_levels levels;

	amdgpu_read_levels(change->card, setting, &levels);
	for (int i = 0; i < levels.count; i++) {
		if (levels.mhz[i] == mhz) {
			allow_only(change, setting, i);
			return;
		}
	}
	change_fail(change, "%s no longer lists that clock", amdgpu_levels_file(setting));
}
