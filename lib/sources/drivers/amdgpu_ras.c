/* SPDX-License-Identifier: MIT */
/* The error counts of the cards that have RAS: one file for each block of the chip. */
#include <string.h>

#include "sources/drivers/amdgpu.h"

struct ras_counts amdgpu_read_ras(struct card *card)
{
	struct name_list files = directory_list(&card->directory, "ras", "");
	struct ras_counts sum = { -1, -1 };

	for (size_t i = 0; i < files.count; i++) {
		char buffer[SYSFS_LINE_SIZE];

		/* The "aca_" files of newer drivers count the same errors again. */
		if (!strstr(files.names[i], "_err_count") || !strncmp(files.names[i], "aca_", 4))
			continue;

		const char *text =
			sysfs_text(&card->directory, path_of("ras/%s", files.names[i]).text, buffer,
				   sizeof(buffer));
		struct ras_counts block = { sysfs_count_in(text, "ce", ':'),
					    sysfs_count_in(text, "ue", ':') };

		/* During a reset the files say that they are inaccessible; a short sum would pass
		 * for a fall. */
		if (text && (block.corrected < 0 || block.uncorrected < 0)) {
			sum = (struct ras_counts){ -1, -1 };
			break;
		}
		if (text && sum.corrected < 0)
			sum = block;
		else if (text)
			sum = (struct ras_counts){ sum.corrected + block.corrected,
						   sum.uncorrected + block.uncorrected };
	}
	name_list_free(&files);
	return sum;
}
