/* SPDX-License-Identifier: MIT */
/* The forms in which a topology is shown. */
#pragma once

#include "common/cli.h"

struct topo_view {
	const struct accel_topology *topology;
	const struct accel_device **devices; /* whole ones */
	size_t count;
};

void topo_print_matrix(const struct topo_view *view);
void topo_print_tree(const struct topo_view *view);
void topo_print_dot(const struct topo_view *view);
