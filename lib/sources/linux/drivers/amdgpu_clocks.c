/* SPDX-License-Identifier: MIT */
/*
 * amdgpu's clocks are set by allowing one of their levels, in the mode "manual". A clock holds the
 * mode and its number of levels, since which are allowed cannot be read. A power limit holds its
 * microwatts.
 */
#include <string.h>

#include "sources/linux/drivers/amdgpu.h"
#include "sources/linux/drivers/sysfs_clocks.h"
#include "util/error_numbers.h"
#include "util/text.h"

#define MODE_FILE "power_dpm_force_performance_level"
#define MAX_LEVELS 32

/* Journals hold these positions. "perf_determinism" is not here: leaving it loses its clock. */
static const char *const modes[] = {
	"auto",
	"low",
	"high",
	"manual",
	"profile_standard",
	"profile_min_sclk",
	"profile_min_mclk",
	"profile_peak",
};

struct levels {
	int64_t mhz[MAX_LEVELS]; /* 0 for one that may be no level */
	int count;
	int64_t current;
};

static const char *file_of(enum accel_setting setting)
{
	return setting == ACCEL_SETTING_MEMORY_CLOCK ? "pp_dpm_mclk" : "pp_dpm_sclk";
}

/* The lines are such as "1: 2100Mhz *". A marked "S" is the clock of deep sleep, and no level. */
static bool parse_levels(const char *text, struct levels *levels, int *marked)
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

static enum accel_status read_levels(struct card *card, enum accel_setting setting,
				     struct levels *levels)
{
	struct path path = directory_path(&card->directory, file_of(setting));
	char buffer[SYSFS_PAGE_SIZE];
	int marked = -1;
	ptrdiff_t length = card_read(card, path.text, buffer, sizeof(buffer));
	const char *text = length < 0 ? NULL : text_from_file(buffer, (size_t)length);

	*levels = (struct levels){ .current = -1 };
	if (length < 0)
		return sysfs_failure(card_sink(card), path.text, (int)length);
	if (text && !*text)
		return ACCEL_STATUS_UNSUPPORTED;
	if (!text || !parse_levels(text, levels, &marked)) {
		sysfs_report_bad_data(card_sink(card), path.text, text);
		*levels = (struct levels){ .current = -1 };
		return ACCEL_STATUS_UNAVAILABLE;
	}

	/* A fine-grained clock has two levels, and shows its present value as one between them. */
	if (setting == ACCEL_SETTING_GRAPHICS_CLOCK && levels->count == 3 && marked == 1)
		levels->mhz[1] = 0;
	return ACCEL_STATUS_FRESH;
}

/* Its position in modes[], or -1. */
static int read_mode(struct card *card, char name[SYSFS_LINE_SIZE])
{
	char buffer[SYSFS_LINE_SIZE];
	const char *text = sysfs_text(&card->directory, MODE_FILE, buffer, sizeof(buffer));

	text_copy(name, SYSFS_LINE_SIZE, text ? text : "unreadable");
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (text_equal(text, modes[i]))
			return (int)i;
	return -1;
}

/* The MI300 family refuses memory levels. Most APUs refuse any, and one ignores them silently. */
static bool takes_levels(const struct card *card, enum accel_setting setting)
{
	int family = card->bus.device_id & ~0x1f;
	bool is_mi300 = family == 0x74a0 || family == 0x75a0; /* the second is the MI350's */

	return is_mi300 ? setting == ACCEL_SETTING_GRAPHICS_CLOCK : !card->integrated;
}

static void describe_clock(struct card *card, enum accel_setting setting)
{
	struct levels levels;
	struct setting_range range = setting_range_of(read_levels(card, setting, &levels));
	char name[SYSFS_LINE_SIZE];
	int mode = read_mode(card, name);

	range.current = levels.current;
	if (!takes_levels(card, setting))
		range.status = ACCEL_STATUS_UNSUPPORTED;
	range_require_file(&range, &card->directory, MODE_FILE);
	range_require_file(&range, &card->directory, file_of(setting));
	if (range.status == ACCEL_STATUS_FRESH && mode < 0) {
		emit_problem(card_sink(card), ACCEL_ERROR_UNMET, MODE_FILE, NO_NATIVE_CODE,
			     "its performance level is %.40s, which could not be restored", name);
		range.status = ACCEL_STATUS_UNAVAILABLE;
	}
	for (int i = 0; i < levels.count; i++)
		if (levels.mhz[i])
			emit_choice(card_sink(card), setting, levels.mhz[i], 0);
	emit_setting_range(card_sink(card), setting, &range,
			   &(struct saved_state){ { mode, levels.count } });
}

static void describe_limit(struct card *card)
{
	struct setting_range range = setting_range_of(ACCEL_STATUS_FRESH);
	struct directory hwmon;

	if (!card_find_hwmon(card, &hwmon))
		return;
	range.current = sysfs_number(&hwmon, "power1_cap", 10, MAX_MICROWATTS);
	range.lowest = sysfs_number(&hwmon, "power1_cap_min", 10, MAX_MICROWATTS);
	range.highest = sysfs_number(&hwmon, "power1_cap_max", 10, MAX_MICROWATTS);

	/* The driver counts whole watts, and takes 0 for "as it is". */
	range.step = WATT;
	if (!range.lowest)
		range.lowest = WATT;
	range_require_file(&range, &hwmon, "power1_cap");
	if (range.status == ACCEL_STATUS_FRESH && range.current <= 0)
		range.status = range.current ? ACCEL_STATUS_UNAVAILABLE : ACCEL_STATUS_UNSUPPORTED;
	emit_setting_range(card_sink(card), ACCEL_SETTING_POWER_LIMIT, &range,
			   &(struct saved_state){ { range.current } });
}

static void amdgpu_describe_settings(struct card *card)
{
	describe_clock(card, ACCEL_SETTING_GRAPHICS_CLOCK);
	describe_clock(card, ACCEL_SETTING_MEMORY_CLOCK);
	describe_limit(card);
}

static void set_limit(struct change *change, int64_t microwatts)
{
	struct directory hwmon;

	if (card_find_hwmon(change->card, &hwmon))
		change_number(change, &hwmon, "power1_cap", microwatts, WATT - 1);
	else
		change_fail(change, "it has no hwmon directory");
}

static void set_mode(struct change *change, const char *mode)
{
	char name[SYSFS_LINE_SIZE];

	change_write(change, &change->card->directory, MODE_FILE, mode);
	if (!change->failed && (read_mode(change->card, name) < 0 || !text_equal(name, mode)))
		change_fail(change, MODE_FILE " reads back as %.40s, not %s", name, mode);
}

static struct strbuf list_levels(int first, int last)
{
	struct strbuf list = strfmt("%d", first);

	while (first < last)
		list = strfmt("%s %d", list.text, ++first);
	return list;
}

/* Of three lines the last may be level 1. Radeons take 2 for it all the same; Instincts refuse. */
static void allow_levels(struct change *change, enum accel_setting setting, int first, int last)
{
	const struct directory *directory = &change->card->directory;

	set_mode(change, "manual");
	if (setting == ACCEL_SETTING_GRAPHICS_CLOCK && last == 2) {
		int error = change_try(change, directory, file_of(setting),
				       list_levels(first, last).text);

		if (!error)
			return;
		if (error == -ERR_INVAL) {
			last = 1;
			first = first ? 1 : 0;
		}
	}
	change_write(change, directory, file_of(setting), list_levels(first, last).text);
}

/* A card that refuses a level would refuse to be restored as well, so it gets its mode back now. */
static void force_level(struct change *change, enum accel_setting setting, int level)
{
	struct change rollback = { .card = change->card };
	char name[SYSFS_LINE_SIZE];
	int mode = read_mode(change->card, name);

	allow_levels(change, setting, level, level);
	if (change->was_invalid && mode >= 0) {
		set_mode(&rollback, modes[mode]);
		change->touched = rollback.failed;
	}
}

static void amdgpu_set(struct change *change, const struct setting_change *wanted)
{
	enum accel_setting setting = wanted->setting;
	int64_t value = wanted->value;
	struct levels levels;

	if (setting == ACCEL_SETTING_POWER_LIMIT) {
		set_limit(change, value);
		return;
	}
	read_levels(change->card, setting, &levels);
	for (int i = 0; i < levels.count; i++) {
		if (levels.mhz[i] == value) {
			force_level(change, setting, i);
			return;
		}
	}
	change_fail(change, "%s no longer lists that clock", file_of(setting));
}

/* The mode alone would not do: on an MI300, "auto" leaves the levels as they were forced. */
static void amdgpu_restore(struct change *change, enum accel_setting setting,
			   const struct saved_state *saved)
{
	const char *mode = NAME_IN(modes, saved->numbers[0]);
	int64_t count = saved->numbers[1];
	struct change opening = *change;

	if (setting == ACCEL_SETTING_POWER_LIMIT) {
		set_limit(change, saved->numbers[0]);
	} else if (!mode || count < 1 || count > MAX_LEVELS) {
		change_fail(change, "the journal holds a state that amdgpu does not have");
	} else {
		allow_levels(&opening, setting, 0, (int)count - 1);
		set_mode(change, mode);
		change->failed |= opening.failed;
	}
}

const struct tuner amdgpu_tuner = {
	.describe = amdgpu_describe_settings,
	.set = amdgpu_set,
	.restore = amdgpu_restore,
};
