/* SPDX-License-Identifier: MIT */
/* What each device's settings are, and may be. */
#include <math.h>

#include "tuning/tuning_state.h"
#include "util/text.h"

struct shown {
	struct buffer clocks[SETTING_COUNT];
	char owner[OWNER_SIZE];
};

struct accel_clocks {
	struct panel panel;
	struct shown *shown;
	struct error_list problems;
};

static bool find_owners(struct accel_clocks *clocks, struct accel_context *context)
{
	struct accel_error *error = NULL;
	struct shelf shelf;
	bool failed = shelf_open(&shelf, context->host, &error) || shelf_read(&shelf, &error);
	bool stored = failed ? error_list_add(&clocks->problems, &error->problem, SOURCE_NONE, NULL)
			     : error_list_add_all(&clocks->problems, &shelf.unreadable, NULL);

	for (size_t i = 0; i < clocks->panel.count; i++) {
		int64_t address = clocks->panel.controls[i].device->number[ATTR_PCI_ADDRESS];

		for (size_t at = 0; at < shelf.count; at++)
			if (journal_has_device(&shelf.journals[at], address))
				text_copy(clocks->shown[i].owner, OWNER_SIZE,
					  shelf.journals[at].owner);
	}
	accel_error_free(error);
	shelf_close(&shelf);
	return stored;
}

static bool build(struct accel_clocks *clocks, struct accel_context *context,
		  const struct accel_selection *selection)
{
	if (!panel_read(&clocks->panel, context, selection, false))
		return false;
	clocks->shown = calloc(clocks->panel.count + 1, sizeof(*clocks->shown));

	bool stored = clocks->shown;

	for (size_t i = 0; stored && i < clocks->panel.count; i++) {
		const struct controls *controls = &clocks->panel.controls[i];
		struct error_device place = error_device_of(controls->device);

		/* Their messages begin with the device already. */
		place.label = NULL;
		stored = error_list_add_all(&clocks->problems, &controls->problems, &place);
		for (enum accel_setting setting = 0; setting < SETTING_COUNT; setting++)
			if (controls->offers[setting].status == ACCEL_STATUS_FRESH)
				stored &= controls_list_clocks(
					controls, setting,
					controls->offers[ACCEL_SETTING_MEMORY_CLOCK].current,
					&clocks->shown[i].clocks[setting]);
	}
	return stored && (!machine_is_changeable(context) || find_owners(clocks, context));
}

struct accel_clocks *accel_clocks_read(struct accel_context *context,
				       const struct accel_selection *selection,
				       struct accel_error **error)
{
	if (context_enter(context, error))
		return NULL;

	struct accel_clocks *clocks = calloc(1, sizeof(*clocks));
	bool stored = clocks && build(clocks, context, selection);

	context_leave(context);
	if (stored)
		return clocks;
	accel_clocks_free(clocks);
	error_set_no_memory(error);
	return NULL;
}

void accel_clocks_free(struct accel_clocks *clocks)
{
	if (!clocks)
		return;
	for (size_t i = 0; clocks->shown && i < clocks->panel.count * SETTING_COUNT; i++)
		buffer_release(&clocks->shown[i / SETTING_COUNT].clocks[i % SETTING_COUNT]);
	free(clocks->shown);
	panel_release(&clocks->panel);
	error_list_clear(&clocks->problems);
	free(clocks);
}

double setting_to_public(enum accel_setting setting, int64_t value)
{
	int64_t unit = setting == ACCEL_SETTING_POWER_LIMIT ? WATT : 1;

	return value < 0 ? NAN : (double)value / (double)unit;
}

const struct accel_device *accel_clocks_get_device(const struct accel_clocks *clocks,
						   size_t position)
{
	return position < clocks->panel.count ? clocks->panel.controls[position].device : NULL;
}

const char *accel_clocks_get_owner(const struct accel_clocks *clocks, size_t position)
{
	return position < clocks->panel.count && *clocks->shown[position].owner
		       ? clocks->shown[position].owner
		       : NULL;
}

static struct setting_range offer_at(const struct accel_clocks *clocks, size_t position,
				     enum accel_setting setting)
{
	return position < clocks->panel.count && accel_setting_name(setting)
		       ? clocks->panel.controls[position].offers[setting]
		       : setting_range_of(ACCEL_STATUS_UNSUPPORTED);
}

enum accel_status accel_clocks_get_status(const struct accel_clocks *clocks, size_t position,
					  enum accel_setting setting)
{
	return offer_at(clocks, position, setting).status;
}

double accel_clocks_get_current(const struct accel_clocks *clocks, size_t position,
				enum accel_setting setting)
{
	return setting_to_public(setting, offer_at(clocks, position, setting).current);
}

static size_t count_choices(const struct accel_clocks *clocks, size_t position,
			    enum accel_setting setting)
{
	return offer_at(clocks, position, setting).status == ACCEL_STATUS_FRESH
		       ? clocks->shown[position].clocks[setting].size / sizeof(int64_t)
		       : 0;
}

double accel_clocks_get_choice(const struct accel_clocks *clocks, size_t position,
			       enum accel_setting setting, size_t index)
{
	if (index >= count_choices(clocks, position, setting))
		return NAN;

	const int64_t *mhz = (const void *)clocks->shown[position].clocks[setting].data;

	return (double)mhz[index];
}

static double get_end(const struct accel_clocks *clocks, size_t position,
		      enum accel_setting setting, bool highest)
{
	struct setting_range offer = offer_at(clocks, position, setting);
	size_t count = count_choices(clocks, position, setting);

	if (count)
		return accel_clocks_get_choice(clocks, position, setting, highest ? 0 : count - 1);
	if (offer.status != ACCEL_STATUS_FRESH)
		return NAN;
	return setting_to_public(setting, highest ? offer.highest : offer.lowest);
}

double accel_clocks_get_lowest(const struct accel_clocks *clocks, size_t position,
			       enum accel_setting setting)
{
	return get_end(clocks, position, setting, false);
}

double accel_clocks_get_highest(const struct accel_clocks *clocks, size_t position,
				enum accel_setting setting)
{
	return get_end(clocks, position, setting, true);
}

const struct accel_error *accel_clocks_get_problem(const struct accel_clocks *clocks, size_t index)
{
	return index < clocks->problems.count ? clocks->problems.items[index] : NULL;
}
