/* SPDX-License-Identifier: MIT */
/* The processes that are listed: filtered, sorted, and with a cursor that stays on its process. */
#pragma once

#include "common/device.h"
#include "common/rows.h"

enum order {
	ORDER_DEVICE,
	ORDER_UTILIZATION,
	ORDER_MEMORY,
	ORDER_PID,
	ORDER_USER,
	ORDER_JOB,
	ORDER_COMMAND,
	ORDER_COUNT
};

struct roster {
	enum order order;
	bool reversed;
	char filter[64];

	const struct accel_process **processes;
	size_t count, unfiltered_count;
	size_t cursor;

	/* Whom the user moved the cursor to; no PID until then. */
	int followed_pid;
	struct device_label followed_device;
};

/* To be called when the list, the order or the filter has changed. */
void roster_update(struct roster *roster, const struct accel_processes *list,
		   const struct rows *rows);
void roster_move(struct roster *roster, int steps);
void roster_free(struct roster *roster);

/* Whether the largest, or the last in the alphabet, comes first. */
bool roster_descends(const struct roster *roster);

/* A Slurm job, else a pod, else a container; and the command line, else the name. Or NULL. */
const char *process_job(const struct accel_process *process);
const char *process_command(const struct accel_process *process);
