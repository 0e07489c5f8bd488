/* SPDX-License-Identifier: MIT */
/* The devices that a command prints: whole ones, each with all or the chosen partitions. */
#pragma once

#include "cli.h"

struct rows {
	const struct accel_device **devices; /* each whole device is followed by its partitions */
	size_t count;
	const struct accel_selection *selection;
};

/* With no selection, all the inventory's devices. A chosen partition brings its parent. */
struct rows rows_collect(const struct accel_inventory *inventory,
			 const struct accel_selection *selection);

/* Whether the row was asked for itself, and does not just come with one that was. */
bool rows_is_chosen(const struct rows *rows, size_t index);
void rows_free(struct rows *rows);
