/* SPDX-License-Identifier: MIT */
/* Device nodes: finding them through the device's own directory, judging access, and querying. */
#pragma once

#include "sources/linux/drivers/driver.h"

/*
 * Emits a node that the device cannot be used without, and its control node, which may be NULL.
 * On the live machine, also says whether this process may open them.
 */
void nodes_require(struct card *card, const char *node, const char *control_node);

/* Sets drm_card, drm_render and query_node, from the card's directory or another device's. */
void nodes_find_drm(struct card *card);
void nodes_find_drm_of(struct card *card, const struct directory *owner);

/* Emits the nodes that nodes_find_drm() found. */
void nodes_emit_drm(struct card *card, const char *control_node);

/* Emits the /dev/accel node and its alias. Returns its number, or -1. */
int nodes_describe_accel(struct card *card);
int nodes_describe_accel_of(struct card *card, const struct directory *owner);

/* Emits the version of a module that is not part of the kernel's own tree. */
void describe_module_version(struct card *card, const char *module);

/*
 * Opens the query node. It is not kept: an open node shows us as a client of the device, and keeps
 * its driver from being unloaded. Returns 0, or a negative error number.
 */
int nodes_open_query(struct card *card, struct host_device *node);

/* Opens it, asks as host_device_ioctl() does, and closes it. */
int nodes_query(struct card *card, unsigned long request, void *argument, const char *layout);

/* Notes a failed open or query against the fields that it would have given. */
void nodes_query_failed(struct card *card, struct sample_builder *builder, struct field_set fields,
			int error);

/* Opens the node for a driver's queries, if any of the fields that they give is missing. */
void nodes_sample(struct card *card, struct sample_builder *builder, struct field_set fields,
		  void (*query)(struct card *card, struct host_device *node,
				struct sample_builder *builder));
