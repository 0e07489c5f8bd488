/* SPDX-License-Identifier: MIT */
/* Opening a real device file of a Linux machine. */
#pragma once

#include "host/host.h"

/* -ERR_NOENT for a real device file in a copied tree. */
file_handle device_file_open(struct host *host, const char *path, enum open_mode mode);
