/* SPDX-License-Identifier: MIT */
/*
 * A card whose graphics clock has a range, as in Linux 6.12. It takes writes to pp_od_clk_voltage,
 * pp_dpm_sclk and the mode. All that the driver knows is one line in pp_od_clk_voltage.state, so
 * that a kill leaves it whole: the kind, and the numbers of struct card. The kinds:
 *
 *   mi200, mi300  edit only in "manual" and "perf_determinism", and refuse equal ends. Levels and
 *                 the range set the same limits, and pp_dpm_sclk shows the range.
 *   mi300-equal   takes equal ends, as later drivers do
 *   radeon        checks each end at once, shows what is prepared, and keeps it in every mode.
 *                 Levels limit the clock as well.
 *   apu           edits only in "manual", takes no levels, and loses its range with the mode
 *
 * With a file pp_od_clk_voltage.refuses, each commit fails. With .ignores, each does nothing.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store.h"

#define MODE_FILE "/power_dpm_force_performance_level"
#define STATE_FILE "/pp_od_clk_voltage.state"

struct range {
	long minimum, maximum;
};

struct card {
	struct range accepted, levels;
	struct range committed;
	struct range prepared; /* 0 for an end that an Instinct has never been given */
	struct range limits;   /* the firmware's, which levels and modes set */
	long determinism;      /* its clock, or 0 */
	long memory_cap;       /* or 0 */
	struct text path, line, mode;
};

static bool is(const struct card *card, const char *kind)
{
	return !strncmp(card->line.of, kind, strlen(kind));
}

static bool in_mode(const struct card *card, const char *mode)
{
	return !strncmp(card->mode.of, mode, strlen(mode));
}

static bool has_file(const struct card *card, const char *name)
{
	return *contents(beside(card->path, "/", name)).of;
}

static void load(struct card *card, struct text path)
{
	struct range *ranges[] = { &card->accepted, &card->levels, &card->committed,
				   &card->prepared, &card->limits, NULL };

	card->path = path;
	card->mode = contents(beside(path, "/", MODE_FILE));
	card->line = contents(beside(path, "/", STATE_FILE));

	char *at = card->line.of + strcspn(card->line.of, " ");

	for (size_t i = 0; ranges[i]; i++) {
		ranges[i]->minimum = strtol(at, &at, 10);
		ranges[i]->maximum = strtol(at, &at, 10);
	}
	card->determinism = strtol(at, &at, 10);
	card->memory_cap = strtol(at, &at, 10);
}

static bool show(const struct card *card)
{
	struct range shown = is(card, "mi") ? card->committed : card->prepared;
	char ends[64], text[256];

	snprintf(ends, sizeof(ends), "0: %ldMhz\n1: %ldMhz\n", shown.minimum, shown.maximum);
	if (is(card, "mi")) {
		replace(beside(card->path, "/", "/pp_dpm_sclk"), ends);
		snprintf(text, sizeof(text), "OD_SCLK:\n%sOD_MCLK:\n0: 900Mhz\n1: %ldMhz\n", ends,
			 card->memory_cap ? card->memory_cap : 1300);
	} else {
		snprintf(text, sizeof(text), "OD_SCLK:\n%sOD_RANGE:\nSCLK: %7ldMhz %10ldMhz\n",
			 ends, card->accepted.minimum, card->accepted.maximum);
	}
	return replace(beside(card->path, "/", "/pp_od_clk_voltage"), text);
}

static bool save(const struct card *card)
{
	char text[256];

	snprintf(text, sizeof(text), "%.*s %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld\n",
		 (int)strcspn(card->line.of, " "), card->line.of, card->accepted.minimum,
		 card->accepted.maximum, card->levels.minimum, card->levels.maximum,
		 card->committed.minimum, card->committed.maximum, card->prepared.minimum,
		 card->prepared.maximum, card->limits.minimum, card->limits.maximum,
		 card->determinism, card->memory_cap);
	return replace(beside(card->path, "/", STATE_FILE), text) && show(card) &&
	       replace(beside(card->path, "/", MODE_FILE), card->mode.of);
}

static bool set_mode(struct card *card, const char *mode)
{
	bool is_auto = !strcmp(mode, "auto\n"), is_low = !strcmp(mode, "low\n");
	bool is_high = !strcmp(mode, "high\n");
	bool is_determinism = is(card, "mi") && !strcmp(mode, "perf_determinism\n");

	if (!strcmp(mode, card->mode.of))
		return true;
	if ((is_low || is_high) && is(card, "mi300"))
		return false;
	if (!is_auto && !is_low && !is_high && !is_determinism && strcmp(mode, "manual\n") != 0)
		return false;
	if (in_mode(card, "perf_determinism")) {
		card->determinism = 0;
		card->committed.maximum = card->levels.maximum;
	}
	snprintf(card->mode.of, sizeof(card->mode.of), "%s", mode);
	if (!is_auto && !is_low && !is_high)
		return true;
	card->memory_cap = 0;

	/* The MI300's driver sends nothing if it believes that nothing is limited. */
	if (is(card, "mi300") && !memcmp(&card->committed, &card->levels, sizeof(card->levels)))
		return true;
	card->limits.minimum = is_high ? card->levels.maximum : card->levels.minimum;
	card->limits.maximum = is_low ? card->levels.minimum : card->levels.maximum;
	if (!is(card, "radeon"))
		card->committed = card->limits;
	if (is(card, "apu"))
		card->prepared = card->limits;
	return true;
}

static bool set_levels(struct card *card, const char *text)
{
	long first = strtol(text, NULL, 10);
	long last = strtol(strrchr(text, ' ') ? strrchr(text, ' ') : text, NULL, 10);

	if (!in_mode(card, "manual") || is(card, "apu") || (is(card, "mi") && last > 1))
		return false;
	card->limits.minimum = first ? card->levels.maximum : card->levels.minimum;
	card->limits.maximum = last ? card->levels.maximum : card->levels.minimum;
	return true;
}

static bool prepare(struct card *card, const char *text)
{
	char *end;
	long index = strtol(text, &end, 10), mhz = strtol(end, &end, 10);
	bool too_low = mhz<card->accepted.minimum, too_high = mhz> card->accepted.maximum;
	struct range prepared = card->prepared;

	if (strcmp(end, "\n") != 0 || index < 0 || index > 1 || (index ? too_high : too_low))
		return false;
	*(index ? &prepared.maximum : &prepared.minimum) = mhz;
	if (is(card, "radeon") && (too_low || too_high || prepared.minimum > prepared.maximum))
		return false;
	card->prepared = prepared;
	return true;
}

static bool commit(struct card *card)
{
	struct range *wanted = &card->prepared;

	if (!wanted->minimum)
		wanted->minimum = card->committed.minimum;
	if (!wanted->maximum)
		wanted->maximum = card->committed.maximum;
	if (has_file(card, "/pp_od_clk_voltage.refuses"))
		return false;
	if (has_file(card, "/pp_od_clk_voltage.ignores"))
		return true;
	if (in_mode(card, "perf_determinism")) {
		if (wanted->maximum < card->levels.minimum)
			return false;
		card->committed = card->limits = card->levels;
		card->committed.maximum = card->determinism = wanted->maximum;
		return true;
	}
	if (wanted->minimum > wanted->maximum ||
	    (wanted->minimum == wanted->maximum && is(card, "mi") && !is(card, "mi300-equal")))
		return false;
	if (!is(card, "radeon") && memcmp(wanted, &card->committed, sizeof(*wanted)) != 0)
		card->limits = *wanted;
	card->committed = *wanted;
	return true;
}

static bool edit(struct card *card, const char *text)
{
	if (!is(card, "radeon") && !in_mode(card, "manual") && !in_mode(card, "perf_determinism"))
		return false;
	if (*text == 's')
		return prepare(card, text + 1);
	if (!strcmp(text, "r\n")) {
		card->prepared = card->levels;
		card->memory_cap = 0;
		return commit(card);
	}
	return !strcmp(text, "c\n") && commit(card);
}

static bool is_file(struct text path, const char *name)
{
	return !strcmp(strrchr(path.of, '/'), name);
}

bool has_range(struct text path)
{
	return (is_file(path, MODE_FILE) || is_file(path, "/pp_dpm_sclk") ||
		is_file(path, "/pp_od_clk_voltage")) &&
	       *contents(beside(path, "/", STATE_FILE)).of;
}

bool store_beside_range(struct text path, const char *text)
{
	struct card card;
	bool is_taken;

	load(&card, path);
	if (is_file(path, MODE_FILE))
		is_taken = set_mode(&card, text);
	else if (is_file(path, "/pp_dpm_sclk"))
		is_taken = set_levels(&card, text);
	else
		is_taken = edit(&card, text);
	return save(&card) && is_taken;
}
