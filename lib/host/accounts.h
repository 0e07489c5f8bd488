/* SPDX-License-Identifier: MIT */
/* The names of the described machine's users and groups. One that has none is its number. */
#pragma once

#include "host/host.h"

struct path host_user_name(struct host *host, uint32_t id);
struct path host_group_name(struct host *host, uint32_t id);
