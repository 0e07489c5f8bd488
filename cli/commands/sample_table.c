/* SPDX-License-Identifier: MIT */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/device.h"
#include "common/table.h"
#include "common/text.h"
#include "common/units.h"
#include "sample_output.h"

/* One cell of the overview: a field, a second to show it against or else in its place. */
static const struct gauge {
	const char *heading;
	int drop_priority;
	enum accel_field field;
	int out_of;
	int instead;
} gauges[] = {
	{ .heading = "UTIL",
	  .drop_priority = 0,
	  .field = ACCEL_FIELD_UTILIZATION,
	  .out_of = -1,
	  .instead = -1 },
	{ .heading = "MEMORY",
	  .drop_priority = 0,
	  .field = ACCEL_FIELD_MEMORY_USED,
	  .out_of = ACCEL_FIELD_MEMORY_TOTAL,
	  .instead = -1 },
	{ .heading = "SHARED",
	  .drop_priority = 3,
	  .field = ACCEL_FIELD_SHARED_MEMORY_USED,
	  .out_of = ACCEL_FIELD_SHARED_MEMORY_TOTAL,
	  .instead = -1 },
	{ .heading = "TEMP",
	  .drop_priority = 1,
	  .field = ACCEL_FIELD_TEMPERATURE,
	  .out_of = -1,
	  .instead = -1 },
	{ .heading = "POWER",
	  .drop_priority = 2,
	  .field = ACCEL_FIELD_POWER,
	  .out_of = ACCEL_FIELD_POWER_LIMIT,
	  .instead = ACCEL_FIELD_POWER_PERCENT },
	{ .heading = "CLOCK",
	  .drop_priority = 5,
	  .field = ACCEL_FIELD_CLOCK,
	  .out_of = -1,
	  .instead = -1 },
	{ .heading = "FAN",
	  .drop_priority = 6,
	  .field = ACCEL_FIELD_FAN_RPM,
	  .out_of = -1,
	  .instead = ACCEL_FIELD_FAN_PERCENT },
};

/* Most partitions have no readings of their own. */
static bool sample_covers(const struct accel_sample *sample, const struct accel_device *device)
{
	for (enum accel_field field = 0; accel_field_name(field); field++)
		if (!isnan(accel_sample_get_value(sample, device, field)))
			return true;
	return false;
}

/* A stale value is in brackets, and one that timed out is a question mark. */
static void add_reading(struct table *table, const struct accel_sample *sample,
			const struct accel_device *device, enum accel_field field, char *text)
{
	enum accel_status status =
		accel_reading_get_status(accel_sample_get_reading(sample, device, field));

	if (text && status == ACCEL_STATUS_STALE) {
		table_add_cell(table, text_format("(%s)", text), TEXT_DIM);
		free(text);
	} else if (!text && status == ACCEL_STATUS_TIMEOUT) {
		table_add_cell(table, text_format("?"), TEXT_BAD);
	} else {
		table_add_cell(table, text, color_of_device(device));
	}
}

static void add_gauge(struct table *table, const struct accel_sample *sample,
		      const struct accel_device *device, const struct gauge *gauge)
{
	enum accel_field field = gauge->field;
	double value = accel_sample_get_value(sample, device, field);
	double whole = accel_sample_get_value(sample, device, (enum accel_field)gauge->out_of);
	double other = accel_sample_get_value(sample, device, (enum accel_field)gauge->instead);

	if (isnan(value) && !isnan(other)) {
		field = (enum accel_field)gauge->instead;
		value = other;
		whole = NAN;
	}

	char *text = NULL;

	if (!isnan(value) || !isnan(whole))
		text = human_pair(accel_field_get_unit(field), value, whole);
	add_reading(table, sample, device, field, text);
}

static void add_overview_row(struct table *table, const struct accel_sample *sample,
			     const struct accel_device *device)
{
	double reasons = accel_sample_get_value(sample, device, ACCEL_FIELD_THROTTLE_REASONS);

	table_add_cell(table, text_copy(device_label(device).text), color_of_device(device));
	table_add_cell(table, text_copy(accel_device_get_name(device)), color_of_device(device));
	for (size_t i = 0; i < ARRAY_SIZE(gauges); i++)
		add_gauge(table, sample, device, &gauges[i]);
	table_add_cell(table, reasons > 0 ? human_value(ACCEL_UNIT_FLAGS, reasons) : NULL,
		       reasons > 0 ? TEXT_WARNING : color_of_device(device));
	table_add_state(table, device, accel_sample_get_state(sample, device));
}

static void add_chosen_row(struct table *table, const struct accel_sample *sample,
			   const struct accel_device *device, const struct columns *columns)
{
	for (const struct column *column = columns->items; column < columns->items + columns->count;
	     column++) {
		if (column->type == COLUMN_FIELD)
			add_reading(table, sample, device, column->field,
				    column_text(column, device, sample, true));
		else if (!strcmp(column_name(column), "state"))
			table_add_state(table, device, accel_sample_get_state(sample, device));
		else
			table_add_cell(table, column_text(column, device, sample, true),
				       color_of_device(device));
	}
}

void sample_print_table(const struct accel_sample *sample, const struct rows *rows,
			const struct columns *columns)
{
	struct table table = { 0 };

	if (columns) {
		table_add_columns(&table, columns);
	} else {
		table_add_column(&table, "#", false, 0);
		table_add_column(&table, "NAME", false, 0);
		for (size_t i = 0; i < ARRAY_SIZE(gauges); i++)
			table_add_column(&table, gauges[i].heading, true, gauges[i].drop_priority);
		table_add_column(&table, "THROTTLE", false, 4);
		table_add_column(&table, "STATE", false, 0);
	}
	for (size_t i = 0; i < rows->count; i++) {
		const struct accel_device *device = rows->devices[i];

		if (accel_device_get_parent(device) && !rows_is_chosen(rows, i) &&
		    !sample_covers(sample, device))
			continue;
		if (columns)
			add_chosen_row(&table, sample, device, columns);
		else
			add_overview_row(&table, sample, device);
	}
	table_print(&table);
}
