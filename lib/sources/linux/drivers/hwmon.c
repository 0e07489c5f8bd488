/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/hwmon.h"

#include <string.h>

#include "util/text.h"

bool hwmon_open_at(struct hwmon *hwmon, struct card *card, const struct directory *directory)
{
	*hwmon = (struct hwmon){ .card = card,
				 .directory = *directory,
				 .files = directory_list(directory, ".", "") };
	return hwmon->files.count;
}

bool hwmon_open(struct hwmon *hwmon, struct card *card, const char *name)
{
	struct directory parent = directory_below(&card->directory, "hwmon");
	struct name_list list = directory_list(&card->directory, "hwmon", "hwmon");
	size_t chosen = 0;

	for (size_t i = 0; name && list.count > 1 && i < list.count; i++) {
		char buffer[SYSFS_LINE_SIZE];

		if (text_equal(sysfs_text(&parent, path_of("%s/name", list.names[i]).text, buffer,
					  sizeof(buffer)),
			       name))
			chosen = i;
	}

	bool found = false;

	if (list.count) {
		struct directory directory = directory_below(&parent, list.names[chosen]);

		found = hwmon_open_at(hwmon, card, &directory);
	}
	name_list_free(&list);
	return found;
}

void hwmon_close(struct hwmon *hwmon)
{
	name_list_free(&hwmon->files);
}

/* N if the file is TYPE<N>_ITEM, else -1. */
static int channel_of(const char *file, const char *type, const char *item)
{
	const char *rest = text_after(file, type);
	uint64_t channel;

	if (!rest || !text_scan_u64(&rest, 10, &channel) || channel > INT16_MAX)
		return -1;
	return (*item ? *rest == '_' && !strcmp(rest + 1, item) : !*rest) ? (int)channel : -1;
}

void hwmon_read_labels(struct hwmon *hwmon, const char *type, struct hwmon_labels *labels)
{
	memset(labels, 0, sizeof(*labels));
	for (size_t i = 0; i < hwmon->files.count; i++) {
		char buffer[SYSFS_PAGE_SIZE];
		int channel = channel_of(hwmon->files.names[i], type, "label");

		if (channel < 0 || channel >= HWMON_MAX_LABELS)
			continue;

		const char *label = sysfs_text(&hwmon->directory, hwmon->files.names[i], buffer,
					       sizeof(buffer));

		if (label)
			text_copy(labels->of[channel], sizeof(labels->of[channel]), label);
	}
}

int hwmon_find_label(const struct hwmon_labels *labels, const char *label)
{
	for (int channel = 0; channel < HWMON_MAX_LABELS; channel++)
		if (!strcmp(labels->of[channel], label))
			return channel;
	return -1;
}

void hwmon_add(struct hwmon *hwmon, const char *type, int channel, const char *item,
	       struct sensor_kind kind)
{
	for (size_t i = 0; channel >= 0 && i < hwmon->files.count; i++)
		if (channel_of(hwmon->files.names[i], type, item) == channel)
			sensors_add(&hwmon->card->sensors, &hwmon->directory, hwmon->files.names[i],
				    kind);
}

void hwmon_add_highest(struct hwmon *hwmon, const char *type, enum accel_field field)
{
	struct sensor_kind kind = hwmon_kind(field);

	kind.combine = COMBINE_HIGHEST;
	for (size_t i = 0; i < hwmon->files.count; i++)
		if (channel_of(hwmon->files.names[i], type, "input") >= 0)
			sensors_add(&hwmon->card->sensors, &hwmon->directory, hwmon->files.names[i],
				    kind);
}

void hwmon_add_basics(struct hwmon *hwmon)
{
	hwmon_add(hwmon, "temp", 1, "input", hwmon_kind(ACCEL_FIELD_TEMPERATURE));
	hwmon_add(hwmon, "power", 1, "input", hwmon_kind(ACCEL_FIELD_POWER));
	hwmon_add(hwmon, "power", 1, "max", hwmon_kind(ACCEL_FIELD_POWER_LIMIT));
	hwmon_add(hwmon, "in", 0, "input", hwmon_kind(ACCEL_FIELD_VOLTAGE));
	hwmon_add(hwmon, "curr", 1, "input", hwmon_kind(ACCEL_FIELD_CURRENT));
	hwmon_add_highest(hwmon, "fan", ACCEL_FIELD_FAN_RPM);
}

void hwmon_add_basic_sensors(struct card *card)
{
	struct hwmon hwmon;

	if (!hwmon_open(&hwmon, card, NULL))
		return;
	hwmon_add_basics(&hwmon);
	hwmon_close(&hwmon);
}

struct sensor_kind hwmon_kind(enum accel_field field)
{
	struct sensor_kind kind = { .field = field, .scale = 1 };

	switch (accel_field_get_unit(field)) {
	case ACCEL_UNIT_CELSIUS:
	case ACCEL_UNIT_VOLTS:
	case ACCEL_UNIT_AMPERES:
		kind.scale = 1e-3;
		break;
	case ACCEL_UNIT_WATTS:
	case ACCEL_UNIT_MHZ:
		kind.scale = 1e-6;
		break;
	case ACCEL_UNIT_JOULES:
		kind.scale = 1e-6;
		kind.form = FORM_TOTAL;
		kind.gives_power = true;
		break;
	case ACCEL_UNIT_PERCENT:
		kind.scale = 100.0 / 255;
		break;
	default:
		break;
	}

	/* A limit of 0 is switched off, and an energy of 0 is not counted. */
	kind.zero_is_unknown = field == ACCEL_FIELD_POWER_LIMIT || field == ACCEL_FIELD_ENERGY;
	return kind;
}

/* In case a release fixes the unit: no card has 5 kW, or under 5 W, so the size tells which. */
static bool parse_either_power(const char *text, double *watts)
{
	uint64_t number;

	if (!text_to_u64(text, 10, &number))
		return false;
	*watts = (double)number / (number >= 5000000 ? 1e6 : 1e3);
	return true;
}

struct sensor_kind hwmon_kind_in_milliwatts(enum accel_field field)
{
	struct sensor_kind kind = hwmon_kind(field);

	kind.parse = parse_either_power;
	return kind;
}
