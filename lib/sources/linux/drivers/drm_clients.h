/* SPDX-License-Identifier: MIT */
/* What DRM drivers say of each descriptor that a process holds. */
#pragma once

#include "model/fdinfo.h"
#include "sources/linux/drivers/driver.h"

/* Reads one descriptor's fdinfo, whichever driver wrote it. False if it has been closed. */
bool drm_read_client(struct card *card, struct descriptor_id descriptor, struct fdinfo *info);

/* Emits the descriptor's client and its engines, if it has one. */
void drm_emit_client(struct card *card, struct descriptor_id descriptor);
