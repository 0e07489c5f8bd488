/* SPDX-License-Identifier: MIT */
/* Intel in the exports. */
#include "export/vendor.h"

/* Gaudi's older device files are /dev/hl*, and Level Zero's variable does not cover it. */
static bool uses_gres_flag(const struct accel_device *device)
{
	return !text_after(accel_device_get_node(device, 0), "/dev/hl");
}

const struct export_vendor intel_export = {
	.name = "intel",
	.gres_flag = "intel_gpu_env",
	.uses_gres_flag = uses_gres_flag,
};
