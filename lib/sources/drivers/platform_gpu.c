/* SPDX-License-Identifier: MIT */
/* GPUs on a system on a chip, such as Mali and Adreno. Jetson builds on this. */
#include "model/text.h"
#include "sources/drivers/hwmon.h"
#include "sources/drivers/nodes.h"
#include "sources/shared_memory.h"

static void plan_devfreq(struct card *card)
{
	struct name_list list = directory_list(&card->directory, "devfreq", "");

	if (list.count)
		sensors_add(&card->sensors, &card->directory,
			    path_of("devfreq/%s/cur_freq", list.names[0]).text,
			    hwmon_kind(ACCEL_FIELD_CLOCK));
	name_list_free(&list);
}

/* The zones are called "gpu-thermal", "GPU-therm", "gpuss0-thermal" and so on. */
static void plan_thermal_zones(struct card *card)
{
	struct directory all = card_root(card, "/sys/class/thermal");
	struct name_list zones = directory_list(&all, ".", "thermal_zone");
	struct sensor_kind kind = hwmon_kind(ACCEL_FIELD_TEMPERATURE);

	/* A Jetson's zone reads -256 degrees while the GPU is gated off. */
	kind.has_sentinels = true;
	kind.combine = COMBINE_HIGHEST;
	for (size_t i = 0; i < zones.count; i++) {
		struct directory zone = directory_below(&all, zones.names[i]);
		char buffer[SYSFS_LINE_SIZE];
		const char *type = sysfs_text(&zone, "type", buffer, sizeof(buffer));

		if (type && text_starts_nocase(type, "gpu"))
			sensors_add(&card->sensors, &zone, "temp", kind);
	}
	name_list_free(&zones);
}

static void platform_describe(struct card *card)
{
	nodes_find_drm(card);
	nodes_emit_drm(card, NULL);
}

static void platform_plan(struct card *card)
{
	plan_devfreq(card);
	plan_thermal_zones(card);
}

static void platform_sample(struct card *card, struct tally *tally)
{
	if (tally_lacks(tally, SHARED_MEMORY_FIELDS))
		shared_memory_sample(card->directory.host, tally->sink);
}

const struct driver platform_gpu_driver = {
	.describe = platform_describe,
	.plan = platform_plan,
	.sample = platform_sample,
};
