/* SPDX-License-Identifier: MIT */
/* The neural engines in AMD's and Intel's client processors. */
#include <stdio.h>

#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/hwmon.h"
#include "sources/linux/drivers/ioctl_abi.h"
#include "sources/linux/shared_memory.h"
#include "util/text.h"

static void npu_describe(struct card *card)
{
	card->unit = card_describe_accel(card);
	describe_module_version(card, card->driver->name);
	emit_number(card_sink(card), ATTR_KIND, ACCEL_KIND_NPU);
	card->shared_total = shared_memory_describe(card->directory.host, -1, card_sink(card));
}

static void amdxdna_describe(struct card *card)
{
	npu_describe(card);
	sysfs_emit_text(&card->directory, "fw_version", ATTR_FIRMWARE_VERSION);
	if (card->unit >= 0)
		snprintf(card->query_file, sizeof(card->query_file), "/dev/accel/accel%d",
			 card->unit);
}

/* The utilisation is the busiest column's, as it is a GPU's busiest engine's. */
static void query_columns(struct card *card, struct host_device *file,
			  struct sample_builder *builder)
{
	struct xdna_sensor sensors[XDNA_MAX_SENSORS] = { 0 };
	struct xdna_query query = { .what = XDNA_QUERY_SENSORS,
				    .size = sizeof(sensors),
				    .reply = (uintptr_t)sensors };
	int error = host_device_ioctl(file, XDNA_QUERY, &query, "Uu[16<8_4u10_bb6x>]");
	double percents[XDNA_MAX_SENSORS];
	size_t count = 0;

	if (error) {
		card_query_failed(card, builder, FIELDS(ACCEL_FIELD_UTILIZATION), error);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(sensors) && i < query.size / sizeof(*sensors); i++) {
		if (sensors[i].type != XDNA_SENSOR_COLUMN || sensors[i].exponent)
			continue;

		/* Left out, the impossible column would let the others pass for the device. */
		if (!field_is_plausible(ACCEL_FIELD_UTILIZATION, sensors[i].value)) {
			builder_add_status(builder, FIELDS(ACCEL_FIELD_UTILIZATION),
					   ACCEL_STATUS_UNAVAILABLE);
			return;
		}
		percents[count++] = sensors[i].value;
	}
	for (size_t i = 0; i < count; i++)
		emit_part_value(builder->sink, ACCEL_FIELD_UTILIZATION, strfmt("column%zu", i).text,
				percents[i]);
}

static void amdxdna_sample(struct card *card, struct sample_builder *builder)
{
	struct host_device file;

	if (!builder_needs(builder, ACCEL_FIELD_UTILIZATION))
		return;

	int error = card_open_query(card, &file);

	if (error) {
		card_query_failed(card, builder, FIELDS(ACCEL_FIELD_UTILIZATION), error);
		return;
	}
	query_columns(card, &file, builder);
	host_device_close(&file);
}

static void intel_vpu_add_sensors(struct card *card)
{
	/* A million busy microseconds in a second are 100 percent. */
	sensors_add(&card->sensors, &card->directory, "npu_busy_time_us",
		    (struct sensor_kind){
			    .field = ACCEL_FIELD_UTILIZATION, .scale = 1e-4, .form = FORM_RATE });
	sensors_add(&card->sensors, &card->directory, "npu_current_frequency_mhz",
		    (struct sensor_kind){ .field = ACCEL_FIELD_CLOCK, .scale = 1 });
	sensors_add(&card->sensors, &card->directory, "npu_memory_utilization",
		    (struct sensor_kind){ .field = ACCEL_FIELD_SHARED_MEMORY_USED, .scale = 1 });
}

const struct driver amdxdna_driver = {
	.name = "amdxdna",
	.describe = amdxdna_describe,
	.add_sensors = hwmon_add_basic_sensors,
	.sample = amdxdna_sample,
};

const struct driver intel_vpu_driver = {
	.name = "intel_vpu",
	.describe = npu_describe,
	.add_sensors = intel_vpu_add_sensors,
};
