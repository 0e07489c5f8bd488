/* SPDX-License-Identifier: MIT */
/* What picking, exports and jobs all ask about devices. */
#pragma once

#include "host/host.h"
#include "model/selection.h"
#include "util/text.h"

/* "1", or "1.2" for a partition. */
struct strbuf device_number(const struct accel_device *device);

/* Whether it is a MIG instance, or a GPU in that mode. */
bool device_is_mig(const struct accel_device *device);

/* Puts the devices in the order of the inventory. */
void selection_sort_by_row(struct accel_selection *selection);

/* What a NULL selection stands for. It lists the devices anew. */
struct accel_selection *selection_of_all(struct accel_context *context, struct accel_error **error);
