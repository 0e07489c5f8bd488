/* SPDX-License-Identifier: MIT */
/* Device files: finding them through the device's own directory, checking access, and querying. */
#pragma once

#include "sources/linux/drivers/driver.h"

/*
 * Emits a device file that the device cannot be used without, and its control file, which may be
 * NULL. On the live machine, also says whether this process may open them.
 */
void card_require_file(struct card *card, const char *file, const char *control_file);

/* Sets drm_card, drm_render and query_file, from the card's directory or another device's. */
void card_find_drm(struct card *card);
void card_find_drm_of(struct card *card, const struct directory *owner);

/* Emits the device files that card_find_drm() found. */
void card_emit_drm(struct card *card, const char *control_file);

/* Emits the /dev/accel file and its alias. Returns its number, or -1. */
int card_describe_accel(struct card *card);
int card_describe_accel_of(struct card *card, const struct directory *owner);

/* Emits the version of a module that is not part of the kernel's own tree. */
void describe_module_version(struct card *card, const char *module);

/*
 * Opens the query file. It is not kept: an open device file shows us as a client of the device, and
 * keeps its driver from being unloaded. Returns 0, or a negative error number.
 */
int card_open_query(struct card *card, struct host_device *file);

/* Opens it, asks as host_device_ioctl() does, and closes it. */
int card_query(struct card *card, unsigned long request, void *argument, const char *layout);

/* Notes a failed open or query against the fields that it would have given. */
void card_query_failed(struct card *card, struct sample_builder *builder, struct field_set fields,
		       int error);

/* Opens the device file for a driver's queries, if any of the fields that they give is missing. */
void card_sample_by_query(struct card *card, struct sample_builder *builder,
			  struct field_set fields,
			  void (*query)(struct card *card, struct host_device *file,
					struct sample_builder *builder));
