/* SPDX-License-Identifier: MIT */
/* The neural engines in AMD's and Intel's client processors. */
#include "sources/drivers/hwmon.h"
#include "sources/drivers/nodes.h"
#include "sources/shared_memory.h"

static void npu_describe(struct card *card)
{
	nodes_describe_accel(card);
	describe_module_version(card, card->driver->name);
	emit_number(card_sink(card), ATTR_KIND, ACCEL_KIND_NPU);
	card->shared_total = shared_memory_describe(card->directory.host, -1, card_sink(card));
}

static void amdxdna_describe(struct card *card)
{
	npu_describe(card);
	sysfs_emit_text(&card->directory, "fw_version", ATTR_FIRMWARE_VERSION);
}

static void intel_vpu_plan(struct card *card)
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
	.plan = hwmon_plan_basics,
};

const struct driver intel_vpu_driver = {
	.name = "intel_vpu",
	.describe = npu_describe,
	.plan = intel_vpu_plan,
};
