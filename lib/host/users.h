/* SPDX-License-Identifier: MIT */
/* The names of the described machine's users and groups. One that has none is its number. */
#pragma once

#include "host/host.h"
#include "util/text.h"

struct strbuf host_user_name(struct host *host, uint32_t id);
struct strbuf host_group_name(struct host *host, uint32_t id);
