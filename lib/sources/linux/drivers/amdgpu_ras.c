/* SPDX-License-Identifier: MIT */
/* The error counts of the cards that have RAS: one file for each block of the chip. */
#include <string.h>

#include "sources/linux/drivers/amdgpu.h"
#include "util/text.h"

static struct ras_counts read_block(struct card *card, const char *name)
{
	struct path path = directory_path(&card->directory, path_of("ras/%s", name).text);
	char buffer[SYSFS_LINE_SIZE];
	ptrdiff_t length = card_read(card, path.text, buffer, sizeof(buffer));

	if (length < 0)
		return (struct ras_counts){ .status = sysfs_failure(card_sink(card), path.text,
								    (int)length),
					    .corrected = -1,
					    .uncorrected = -1 };

	const char *text = text_from_file(buffer, (size_t)length);
	int64_t corrected = sysfs_count_in(text, "ce", ':');
	int64_t uncorrected = sysfs_count_in(text, "ue", ':');

	/* During a reset the file says that it is inaccessible. */
	if (corrected < 0 || uncorrected < 0)
		return (struct ras_counts){ .status = ACCEL_STATUS_UNAVAILABLE,
					    .corrected = -1,
					    .uncorrected = -1 };
	return (struct ras_counts){ .status = ACCEL_STATUS_FRESH,
				    .corrected = corrected,
				    .uncorrected = uncorrected };
}

/* A block that the driver cannot ask is skipped. Any other gap would pass for a fall. */
static struct ras_counts add_block(struct ras_counts sum, struct ras_counts block)
{
	if (block.status == ACCEL_STATUS_FRESH && sum.status == ACCEL_STATUS_FRESH)
		return (struct ras_counts){ .status = ACCEL_STATUS_FRESH,
					    .corrected = sum.corrected + block.corrected,
					    .uncorrected = sum.uncorrected + block.uncorrected };
	if (block.status == ACCEL_STATUS_UNSUPPORTED)
		return sum;
	return sum.status == ACCEL_STATUS_FRESH || sum.status == ACCEL_STATUS_UNSUPPORTED ? block
											  : sum;
}

struct ras_counts amdgpu_read_ras(struct card *card)
{
	struct name_list files = directory_list(&card->directory, "ras", "");
	struct ras_counts sum = { .status = ACCEL_STATUS_UNSUPPORTED,
				  .corrected = -1,
				  .uncorrected = -1 };

	/* The "aca_" files of newer drivers count the same errors again. */
	for (size_t i = 0; i < files.count; i++)
		if (strstr(files.names[i], "_err_count") && !text_after(files.names[i], "aca_"))
			sum = add_block(sum, read_block(card, files.names[i]));
	name_list_free(&files);
	return sum;
}
