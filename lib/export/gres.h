/* SPDX-License-Identifier: MIT */
/* Slurm's gres.conf: a line for each device or partition, every one of them a "gpu". */
#pragma once

#include "export/format.h"

/* Puts the devices in the order of Slurm's GPU numbers. */
void gres_sort(struct accel_selection *selection);
