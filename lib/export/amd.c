/* SPDX-License-Identifier: MIT */
/* AMD in the exports. An image brings its own ROCm, so a container needs only device files. */
#include "export/vendor.h"

const struct export_vendor amd_export = {
	.name = "amd",
	.gres_flag = "amd_gpu_env",
};
