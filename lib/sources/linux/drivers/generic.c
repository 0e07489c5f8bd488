/* SPDX-License-Identifier: MIT */
/* A driver that we do not know: whatever it offers in the kernel's common forms. */
#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/hwmon.h"

static void generic_describe(struct card *card)
{
	/* NEC's cards have a class and device files of their own. */
	int vector_engine = directory_first_numbered(&card->directory, "ve", "ve");

	card_find_drm(card);
	card_emit_drm(card, NULL);
	card_describe_accel(card);
	if (vector_engine >= 0)
		card_require_file(card, path_of("/dev/ve%d", vector_engine).text, NULL);
	describe_module_version(card, card->bus.driver);
}

const struct driver generic_driver = {
	.describe = generic_describe,
	.add_sensors = hwmon_add_basic_sensors,
};
