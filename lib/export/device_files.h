/* SPDX-License-Identifier: MIT */
/* Checks on the paths of device files. */
#pragma once

#include "host/host.h"

#define MAX_PLAIN_PATH_BYTES 255

/* Whether a container or a cgroup could be given the path, in any format and with no quoting. */
bool path_is_plain(const char *path);

/* A DRM card file drives the display; computing needs only the render node. */
bool device_file_is_for_display(const char *file);

/* Whether the machine is known to lack it. With only a copy of sysfs, that is unknown. */
bool device_file_is_missing(struct host *host, const char *file);
