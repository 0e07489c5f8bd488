/* SPDX-License-Identifier: MIT */
/* nouveau, the kernel's own driver for NVIDIA cards. */
#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/hwmon.h"
#include "sources/linux/drivers/ioctl_abi.h"

static int ask(struct card *card, uint64_t what, uint64_t *value)
{
	struct nouveau_query query = { .what = what, .value = 0 };
	int error = card_query(card, NOUVEAU_QUERY, &query, "Qq");

	*value = query.value;
	return error;
}

static void nouveau_describe(struct card *card)
{
	uint64_t size;

	card_find_drm(card);
	card_emit_drm(card, NULL);
	if (card_is_awake(card) && !ask(card, NOUVEAU_QUERY_VRAM_SIZE, &size))
		card->memory_total = memory_size_or_unknown(size);
}

static void nouveau_add_sensors(struct card *card)
{
	struct hwmon hwmon;

	if (!hwmon_open(&hwmon, card, NULL))
		return;
	card->sensors.negative_is_errno = true;

	/* The limit is the video BIOS's number, unscaled. The first sensor of a field wins. */
	hwmon_add(&hwmon, "power", 1, "max", hwmon_kind_in_milliwatts(ACCEL_FIELD_POWER_LIMIT));
	hwmon_add_basics(&hwmon);

	/* Against hwmon's rule, this pwm1 is a percentage. */
	hwmon_add(&hwmon, "pwm", 1, "",
		  (struct sensor_kind){ .field = ACCEL_FIELD_FAN_PERCENT, .scale = 1 });
	hwmon_close(&hwmon);
}

static void nouveau_sample(struct card *card, struct sample_builder *builder)
{
	uint64_t used = 0;

	if (!builder_needs(builder, ACCEL_FIELD_MEMORY_USED))
		return;

	int error = ask(card, NOUVEAU_QUERY_VRAM_USED, &used);

	if (error)
		card_query_failed(card, builder,
				  FIELDS(ACCEL_FIELD_MEMORY_USED, ACCEL_FIELD_MEMORY_TOTAL), error);
	else
		builder_add_value(builder, ACCEL_FIELD_MEMORY_USED, (double)used);
}

const struct driver nouveau_driver = {
	.name = "nouveau",
	.describe = nouveau_describe,
	.add_sensors = nouveau_add_sensors,
	.sample = nouveau_sample,
};
