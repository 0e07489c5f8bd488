/* SPDX-License-Identifier: MIT */
/* radeon, the driver of AMD's older cards. Its memory is known only to its queries. */
#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/hwmon.h"
#include "sources/linux/drivers/ioctl_abi.h"

static void radeon_describe(struct card *card)
{
	struct radeon_memory memory = { 0 };

	card_find_drm(card);
	card_emit_drm(card, NULL);
	if (card_is_awake(card) && !card_query(card, RADEON_QUERY_MEMORY, &memory, "3q"))
		card->memory_total = memory_size_or_unknown(memory.vram_size);
}

static void radeon_add_sensors(struct card *card)
{
	struct hwmon hwmon;

	if (!hwmon_open(&hwmon, card, NULL))
		return;
	hwmon_add_basics(&hwmon);
	hwmon_add(&hwmon, "freq", 1, "input", hwmon_kind(ACCEL_FIELD_CLOCK));
	hwmon_add(&hwmon, "pwm", 1, "", hwmon_kind(ACCEL_FIELD_FAN_PERCENT));
	hwmon_close(&hwmon);
}

static void query_readings(struct card *card, struct host_device *file,
			   struct sample_builder *builder)
{
	uint64_t used = 0;
	uint32_t mhz = 0;
	struct radeon_query for_use = { .what = RADEON_QUERY_VRAM_USED, .reply = (uintptr_t)&used };
	struct radeon_query for_clock = { .what = RADEON_QUERY_MEMORY_CLOCK,
					  .reply = (uintptr_t)&mhz };
	int error = host_device_ioctl(file, RADEON_QUERY, &for_use, "Uu[q]");

	if (error)
		card_query_failed(card, builder, FIELDS(ACCEL_FIELD_MEMORY_USED), error);
	else
		builder_add_value(builder, ACCEL_FIELD_MEMORY_USED, (double)used);
	if (!host_device_ioctl(file, RADEON_QUERY, &for_clock, "Uu[u]") && mhz)
		builder_add_value(builder, ACCEL_FIELD_MEMORY_CLOCK, mhz);
}

static void radeon_sample(struct card *card, struct sample_builder *builder)
{
	card_sample_by_query(card, builder,
			     FIELDS(ACCEL_FIELD_MEMORY_USED, ACCEL_FIELD_MEMORY_CLOCK),
			     query_readings);
}

const struct driver radeon_driver = {
	.name = "radeon",
	.describe = radeon_describe,
	.add_sensors = radeon_add_sensors,
	.sample = radeon_sample,
};
