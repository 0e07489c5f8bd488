/* SPDX-License-Identifier: MIT */
/* Slurm numbers a node's GPUs in the order of its gres.conf, which is not that of our indexes. */
#pragma once

#include "common/machine.h"

/*
 * The devices that --slurm-gpus names, checked against any --gres-conf. Prints an error if it
 * fails.
 */
enum exit_status slurm_gpus_select(const struct machine *machine, const struct options *options,
				   struct accel_selection **chosen);
