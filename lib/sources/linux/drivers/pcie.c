/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/pcie.h"

#include "util/text.h"

static void sample_generation(struct card *card, struct sample_builder *builder, const char *name,
			      enum accel_field field)
{
	/* The whole part of each generation's GT/s. A link that is down says "Unknown". */
	static const uint64_t speeds[] = { 2, 5, 8, 16, 32, 64, 128 };
	char buffer[SYSFS_LINE_SIZE];
	const char *text = sysfs_text(&card->directory, name, buffer, sizeof(buffer));
	uint64_t speed;

	if (!text || !text_scan_u64(&text, 10, &speed))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(speeds); i++)
		if (speeds[i] == speed)
			builder_add_value(builder, field, (double)i + 1);
}

static void sample_width(struct card *card, struct sample_builder *builder, const char *name,
			 enum accel_field field)
{
	/* An integrated device says 0, and one that is gone, 63 or 255. */
	int64_t lanes = sysfs_number(&card->directory, name, 10, 255);

	if (lanes > 0)
		builder_add_value(builder, field, (double)lanes);
}

void pcie_sample(struct card *card, struct sample_builder *builder)
{
	if (builder_needs(builder, ACCEL_FIELD_PCIE_GENERATION))
		sample_generation(card, builder, "current_link_speed", ACCEL_FIELD_PCIE_GENERATION);
	if (builder_needs(builder, ACCEL_FIELD_PCIE_MAX_GENERATION))
		sample_generation(card, builder, "max_link_speed", ACCEL_FIELD_PCIE_MAX_GENERATION);
	if (builder_needs(builder, ACCEL_FIELD_PCIE_WIDTH))
		sample_width(card, builder, "current_link_width", ACCEL_FIELD_PCIE_WIDTH);
	if (builder_needs(builder, ACCEL_FIELD_PCIE_MAX_WIDTH))
		sample_width(card, builder, "max_link_width", ACCEL_FIELD_PCIE_MAX_WIDTH);
}
