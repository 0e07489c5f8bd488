/* SPDX-License-Identifier: MIT */
/* GPUs and NPUs on a system on a chip, such as Mali and Adreno. Jetson builds on this. */
#include <string.h>

#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/drm_usage.h"
#include "sources/linux/drivers/hwmon.h"
#include "sources/linux/shared_memory.h"
#include "util/text.h"

static void add_devfreq(struct card *card)
{
	struct name_list list = directory_list(&card->directory, "devfreq", "");

	if (list.count)
		sensors_add(&card->sensors, &card->directory,
			    path_of("devfreq/%s/cur_freq", list.names[0]).text,
			    hwmon_kind(ACCEL_FIELD_CLOCK));
	name_list_free(&list);
}

static bool is_npu(const struct card *card)
{
	return text_equal(card->bus.driver, "RKNPU") || text_equal(card->bus.driver, "rocket");
}

/* The zones are called "gpu-thermal", "GPU-therm", "gpuss0-thermal", "npu-thermal" and so on. */
static void add_thermal_zones(struct card *card)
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

		if (type && text_starts_nocase(type, is_npu(card) ? "npu" : "gpu"))
			sensors_add(&card->sensors, &zone, "temp", kind);
	}
	name_list_free(&zones);
}

/*
 * Adreno's device files belong to the display controller, or where there is none to a device "msm".
 */
static void find_adreno_files(struct card *card)
{
	struct directory all = card_root(card, "/sys/class/drm");
	struct name_list files = directory_list(&all, ".", "renderD");

	for (size_t i = 0; i < files.count && card->drm_render < 0; i++) {
		struct directory owner =
			directory_below(&all, path_of("%s/device", files.names[i]).text);
		char driver[sizeof(card->bus.driver)];

		if (!host_link_name(all.host, directory_path(&owner, "driver").text, driver,
				    sizeof(driver)) &&
		    (text_after(driver, "msm") || text_equal(driver, "mdp4")))
			card_find_drm_of(card, &owner);
	}
	name_list_free(&files);
}

static void platform_describe(struct card *card)
{
	card_find_drm(card);
	if (text_equal(card->bus.driver, "adreno"))
		find_adreno_files(card);
	card_emit_drm(card, NULL);

	/* The cores share one device file, which belongs to a device with no driver. */
	if (text_equal(card->bus.driver, "rocket")) {
		struct directory owner = card_root(card, "/sys/bus/platform/devices/rknn");

		card_describe_accel_of(card, &owner);
	}
}

/* v3d's table has a line for each queue, with its name, the time, its jobs and its busy time. */
static void sample_v3d_queues(struct card *card, struct sample_builder *builder)
{
	char buffer[SYSFS_PAGE_SIZE];
	const char *line = sysfs_text(&card->directory, "gpu_stats", buffer, sizeof(buffer));

	for (size_t queue = 0; line && (line = strchr(line, '\n')); queue++) {
		uint64_t numbers[3];
		size_t count = 0;
		int name_length = (int)strcspn(++line, "\t\n");
		struct strbuf name = strfmt("%.*s", name_length, line);

		line += name_length;
		while (count < ARRAY_SIZE(numbers) && *line == '\t') {
			line++;
			if (!text_scan_u64(&line, 10, &numbers[count]))
				break;
			count++;
		}
		if (count == ARRAY_SIZE(numbers) && !text_equal(name.text, "cpu"))
			drm_emit_busy_time(builder, queue, name.text, numbers[2], numbers[0]);
	}
}

static void platform_add_sensors(struct card *card)
{
	add_devfreq(card);
	add_thermal_zones(card);
}

static void platform_sample(struct card *card, struct sample_builder *builder)
{
	if (builder_needs_any(builder, SHARED_MEMORY_FIELDS))
		shared_memory_sample(card->directory.host, builder->sink);
	if (text_equal(card->bus.driver, "v3d") && builder_needs(builder, ACCEL_FIELD_UTILIZATION))
		sample_v3d_queues(card, builder);
	if (!is_npu(card))
		drm_usage_sample(card, builder);
}

const struct driver platform_gpu_driver = {
	.describe = platform_describe,
	.add_sensors = platform_add_sensors,
	.sample = platform_sample,
};
