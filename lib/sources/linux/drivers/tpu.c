/* SPDX-License-Identifier: MIT */
/* Google's TPUs. The kernel has no readings: only a running workload knows its own use. */
#include "sources/linux/drivers/device_files.h"
#include "util/text.h"

static void tpu_describe(struct card *card)
{
	int accel = directory_first_numbered(&card->directory, "accel", "accel");
	char group[32];

	if (accel >= 0) {
		card_require_file(card, path_of("/dev/accel%d", accel).text, NULL);
		emit_number(card_sink(card), ATTR_ALIAS_ACCEL, accel);
	} else if (!host_link_name(card->directory.host,
				   directory_path(&card->directory, "iommu_group").text, group,
				   sizeof(group)) &&
		   text_numbered(group, "") >= 0) {
		card_require_file(card, path_of("/dev/vfio/%s", group).text, "/dev/vfio/vfio");
	}
}

const struct driver tpu_driver = {
	.describe = tpu_describe,
};
