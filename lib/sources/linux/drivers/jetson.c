/* SPDX-License-Identifier: MIT */
/* nvgpu, the driver of Jetsons up to Orin. */
#include <string.h>

#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/hwmon.h"
#include "util/text.h"

/*
 * One device file decides access, as some are for debuggers. Before any use there is only "power".
 */
static void require_main_file(struct card *card, const struct directory *dev)
{
	static const char *const main_files[] = { "nvgpu/igpu0/ctrl", "nvhost-ctrl-gpu",
						  "nvgpu/igpu0/power", "nvhost-power-gpu" };
	const char *allocator = directory_has(dev, "nvmap") ? "/dev/nvmap" : NULL;

	for (size_t i = 0; i < ARRAY_SIZE(main_files); i++) {
		if (directory_has(dev, main_files[i])) {
			card_require_file(card, directory_path(dev, main_files[i]).text, allocator);
			return;
		}
	}

	/* A copy of a machine need not have its /dev. */
	if (host_is_live(dev->host))
		card_require_file(card, directory_path(dev, main_files[0]).text, allocator);
}

/*
 * Each device file has an old name, and in later releases a new one. Other engines are nvhost's
 * too.
 */
static void jetson_describe(struct card *card)
{
	struct directory dev = card_root(card, "/dev");
	struct name_list newer = directory_list(&dev, "nvgpu/igpu0", "");
	struct name_list older = directory_list(&dev, ".", "nvhost-");

	require_main_file(card, &dev);
	for (size_t i = 0; i < newer.count; i++)
		emit_format(card_sink(card), ATTR_DEVICE_FILE, "/dev/nvgpu/igpu0/%s",
			    newer.names[i]);
	for (size_t i = 0; i < older.count; i++)
		if (text_equal(strrchr(older.names[i], '-'), "-gpu"))
			emit_format(card_sink(card), ATTR_DEVICE_FILE, "/dev/%s", older.names[i]);
	name_list_free(&newer);
	name_list_free(&older);
}

/* The board's INA3221 monitors; the GPU shares its rail with the CPU or the SoC on most modules. */
static void add_power_rail(struct card *card, const struct directory *monitor)
{
	struct hwmon_labels labels;
	struct hwmon hwmon;

	if (!hwmon_open_at(&hwmon, card, monitor))
		return;
	hwmon_read_labels(&hwmon, "in", &labels);
	for (int channel = 1; channel <= 3 && !card->files[0].path; channel++) {
		struct path voltage = directory_path(monitor, path_of("in%d_input", channel).text);
		struct path current =
			directory_path(monitor, path_of("curr%d_input", channel).text);

		if (strstr(labels.of[channel], "GPU") &&
		    (host_file_init(&card->files[0], voltage.text) ||
		     host_file_init(&card->files[1], current.text)))
			emit_no_memory(card_sink(card));
	}
	hwmon_close(&hwmon);
}

static void jetson_add_sensors(struct card *card)
{
	struct directory all = card_root(card, "/sys/class/hwmon");
	struct name_list monitors = directory_list(&all, ".", "hwmon");

	platform_gpu_driver.add_sensors(card);

	/* In tenths of a percent. */
	sensors_add(&card->sensors, &card->directory, "load",
		    (struct sensor_kind){ .field = ACCEL_FIELD_UTILIZATION, .scale = 0.1 });
	for (size_t i = 0; i < monitors.count; i++) {
		struct directory monitor = directory_below(&all, monitors.names[i]);
		char buffer[SYSFS_LINE_SIZE];

		if (text_equal(sysfs_text(&monitor, "name", buffer, sizeof(buffer)), "ina3221"))
			add_power_rail(card, &monitor);
	}
	name_list_free(&monitors);
}

static bool read_rail_file(struct card *card, struct host_file *file,
			   struct sample_builder *builder, int64_t *value)
{
	char buffer[SYSFS_PAGE_SIZE];

	set_operation(builder->sink, file->path);

	ptrdiff_t length =
		host_file_read(card->directory.host, file, builder->now, buffer, sizeof(buffer));

	if (length >= 0 && text_to_i64(text_from_file(buffer, (size_t)length), value))
		return true;
	builder_add_status(builder, FIELDS(ACCEL_FIELD_POWER),
			   length < 0 ? sysfs_failure(builder->sink, file->path, (int)length)
				      : ACCEL_STATUS_UNAVAILABLE);
	return false;
}

static void jetson_sample(struct card *card, struct sample_builder *builder)
{
	int64_t millivolts, milliamperes;

	platform_gpu_driver.sample(card, builder);
	if (card->files[1].path && builder_needs(builder, ACCEL_FIELD_POWER) &&
	    read_rail_file(card, &card->files[0], builder, &millivolts) &&
	    read_rail_file(card, &card->files[1], builder, &milliamperes))
		builder_add_value(builder, ACCEL_FIELD_POWER,
				  (double)millivolts * (double)milliamperes * 1e-6);
}

const struct driver jetson_driver = {
	.name = "gk20a",
	.describe = jetson_describe,
	.add_sensors = jetson_add_sensors,
	.sample = jetson_sample,
};
