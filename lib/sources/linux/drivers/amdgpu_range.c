/* SPDX-License-Identifier: MIT */
/*
 * The minimum and maximum of the graphics clock, in pp_od_clk_voltage. "s 0 MHZ" and "s 1 MHZ"
 * prepare them, and "c" commits both. "r" is never written: it would also reset an administrator's
 * memory cap and voltages.
 */
#include <inttypes.h>
#include <string.h>

#include "host/record.h"
#include "sources/linux/drivers/amdgpu_clocks.h"
#include "util/error_numbers.h"
#include "util/text.h"

#define COMMIT "c"

struct table {
	struct mhz_range in_force, accepted;
	int points; /* the numbered lines of the graphics clock */
	bool shows_present_clock;
	bool has_voltages;
	bool is_copy; /* a plain file, which holds the last command */
};

/* Reads such as "  500Mhz". */
static bool scan_mhz(const char **at, int64_t *mhz)
{
	uint64_t number;

	*at += strspn(*at, " \t");
	if (!text_scan_u64(at, 10, &number) || number > MAX_MHZ || !text_starts_nocase(*at, "mhz"))
		return false;
	*at += strlen("mhz");
	*mhz = (int64_t)number;
	return true;
}

static void parse_point(const char *line, struct table *table)
{
	const char *at = text_after(line + strspn(line, "0123456789"), ":");
	int64_t mhz;

	if (!at || !scan_mhz(&at, &mhz))
		return;
	if (!table->points++)
		table->in_force.minimum = mhz;
	table->in_force.maximum = mhz;
	table->has_voltages |= strstr(at, "mV") != NULL;
}

/* Renoir's headings have no colon. */
static bool is_heading(const char *line, const char *heading)
{
	const char *rest = text_after(line, heading);

	return rest && (!*rest || *rest == ':');
}

/* Until Linux 6.6, an Instinct repeats pp_dpm_sclk under "GFXCLK", with the present clock. */
static void parse_line(const char *line, bool *in_graphics, struct table *table)
{
	const char *accepted = text_after(line, "SCLK:");

	if (is_heading(line, "OD_SCLK") || is_heading(line, "GFXCLK")) {
		*in_graphics = true;
		table->shows_present_clock = *line == 'G';
	} else if (strchr("0123456789", *line) || text_after(line, "S:")) {
		if (*in_graphics)
			parse_point(line, table);
	} else {
		*in_graphics = false;
	}
	if (accepted && scan_mhz(&accepted, &table->accepted.minimum))
		scan_mhz(&accepted, &table->accepted.maximum);
}

static enum accel_status read_table(struct card *card, struct table *table)
{
	struct path path = directory_path(&card->directory, RANGE_FILE);
	char text[SYSFS_PAGE_SIZE];
	ptrdiff_t length = card_read(card, path.text, text, sizeof(text));
	bool in_graphics = false;

	*table = (struct table){ .accepted.maximum = MAX_MHZ };
	if (length == NOT_RECORDED && host_is_replaying(card->directory.host))
		return ACCEL_STATUS_UNSUPPORTED;
	if (length < 0)
		return sysfs_failure(card_sink(card), path.text, (int)length);

	/* Some kernels leave NUL bytes between the sections. */
	for (ptrdiff_t i = 0; i < length; i++)
		if (text[i] == '\n')
			text[i] = '\0';
	text[length] = '\0';
	for (const char *line = text; line < text + length; line += strlen(line) + 1)
		parse_line(line, &in_graphics, table);
	table->is_copy = text_equal(text, COMMIT);
	return ACCEL_STATUS_FRESH;
}

/* Polaris and Vega 10 list levels with their voltages, and RDNA 4 has only an offset. */
static bool holds_range(const struct table *table)
{
	return !table->has_voltages &&
	       (table->points == 2 || (table->points == 3 && table->shows_present_clock));
}

enum accel_status amdgpu_read_range(struct card *card, struct mhz_range *range, int64_t *lowest)
{
	struct table table;
	enum accel_status status = read_table(card, &table);

	*range = table.in_force;
	*lowest = table.accepted.minimum;
	if (status != ACCEL_STATUS_FRESH)
		return status;
	if (table.is_copy) {
		sysfs_report_bad_data(card_sink(card),
				      directory_path(&card->directory, RANGE_FILE).text, COMMIT);
		return ACCEL_STATUS_UNAVAILABLE;
	}
	if (!holds_range(&table) || !range->minimum || range->minimum > range->maximum ||
	    range->minimum < table.accepted.minimum || range->maximum > table.accepted.maximum)
		return ACCEL_STATUS_UNSUPPORTED;
	return ACCEL_STATUS_FRESH;
}

static void prepare_end(struct change *change, int index, int64_t mhz)
{
	change_write(change, &change->card->directory, RANGE_FILE,
		     strfmt("s %d %" PRId64, index, mhz).text);
}

/* A Radeon refuses a minimum above its maximum at once. Both ends replace any prepared earlier. */
static void prepare_range(struct change *change, struct mhz_range range)
{
	struct table table;

	read_table(change->card, &table);

	bool rises = range.minimum > table.in_force.maximum;

	if (rises)
		prepare_end(change, 1, range.maximum);
	prepare_end(change, 0, range.minimum);
	if (!rises)
		prepare_end(change, 1, range.maximum);
}

/* Most drivers of Instincts refuse equal ends. The maximum rises only for the lowest clock. */
static void widen_range(struct change *change, struct mhz_range *range)
{
	struct strbuf lower = strfmt("s 0 %" PRId64, range->minimum - 1);

	if (change_try(change, &change->card->directory, RANGE_FILE, lower.text))
		range->maximum++;
	else
		range->minimum--;
	prepare_range(change, *range);
}

static void commit_range(struct change *change, struct mhz_range *range)
{
	const struct directory *directory = &change->card->directory;

	prepare_range(change, *range);
	if (range->minimum == range->maximum) {
		int error = change_try(change, directory, RANGE_FILE, COMMIT);

		if (!error)
			return;
		if (error == -ERR_INVAL)
			widen_range(change, range);
	}
	change_write(change, directory, RANGE_FILE, COMMIT);
}

/* In "perf_determinism" the maximum is the clock, and the driver chooses the minimum. */
static void write_range(struct change *change, enum amdgpu_mode mode, struct mhz_range range)
{
	struct table table;

	if (mode == MODE_DETERMINISM) {
		amdgpu_set_mode(change, MODE_DETERMINISM);
		prepare_end(change, 1, range.maximum);
		change_write(change, &change->card->directory, RANGE_FILE, COMMIT);
	} else {
		amdgpu_set_mode(change, MODE_MANUAL);
		commit_range(change, &range);
	}
	if (change->failed)
		return;
	read_table(change->card, &table);
	if (table.is_copy)
		return;
	if (!holds_range(&table))
		change_fail(change, RANGE_FILE " cannot be read back");
	else if (table.in_force.maximum != range.maximum ||
		 (mode != MODE_DETERMINISM && table.in_force.minimum != range.minimum))
		change_fail(change,
			    RANGE_FILE " reads back as %" PRId64 "-%" PRId64 " MHz, not %" PRId64
				       "-%" PRId64,
			    table.in_force.minimum, table.in_force.maximum, range.minimum,
			    range.maximum);
}

/*
 * The mode alone would not do. A Radeon keeps its range in every mode, and an Instinct keeps the
 * prepared ends, which the next tool's commit would bring back.
 */
void amdgpu_restore_range(struct change *change, enum amdgpu_mode mode, struct mhz_range range)
{
	struct change writing = *change;

	write_range(&writing, mode, range);
	amdgpu_set_mode(change, mode);
	change->failed |= writing.failed;
}

/* A card that refuses a range may refuse to be restored as well, so it is put back now. */
void amdgpu_lock_range(struct change *change, int64_t mhz)
{
	struct change rollback = { .card = change->card };
	struct mhz_range locked = { .minimum = mhz, .maximum = mhz };
	struct table before, after;
	char name[SYSFS_LINE_SIZE];
	enum amdgpu_mode mode = amdgpu_read_mode(change->card, name);

	read_table(change->card, &before);
	write_range(change, mode, locked);
	if (!change->was_invalid || mode == MODE_UNKNOWN || !holds_range(&before))
		return;
	amdgpu_restore_range(&rollback, mode, before.in_force);
	read_table(change->card, &after);
	change->touched = amdgpu_read_mode(change->card, name) != mode ||
			  after.in_force.minimum != before.in_force.minimum ||
			  after.in_force.maximum != before.in_force.maximum;
}
