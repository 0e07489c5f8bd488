/* SPDX-License-Identifier: MIT */
/* Completing the devices' names once the sources' records are merged, and deriving their models. */
#pragma once

#include "host/host.h"
#include "model/inventory.h"

/* False if memory ran out. */
bool name_devices(struct host *host, struct accel_inventory *inventory);
