/* SPDX-License-Identifier: MIT */
/*
 * The clients' connections. Not evhttp: that of libevent 2.1 cannot limit their number, and its
 * timeout starts again at every byte, so a slow client could stay forever.
 */
#pragma once

#include <event2/event.h>

#include "metrics_cache.h"

struct server;

/* Takes over the listening socket. A client has that many seconds for a request and its answer. */
struct server *server_new(struct event_base *base, int fd, double client_timeout,
			  struct metrics_cache *cache);
void server_free(struct server *server);
