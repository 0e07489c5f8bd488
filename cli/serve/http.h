/* SPDX-License-Identifier: MIT */
/* The routes and their HTTP responses. The sockets are in server.c. */
#pragma once

#include <sys/uio.h>

#include "http_request.h"
#include "metrics_cache.h"

struct response {
	struct iovec unsent[3];
	bool closes;
	char head[384];
	struct snapshot snapshot;
};

/*
 * Answers the request at the start of the bytes, which it may overwrite, and returns its size. It
 * is 0 while more is awaited, which is never so at MAX_REQUEST_BYTES. The response must not move.
 */
size_t http_answer(struct response *response, char *bytes, size_t size,
		   struct metrics_cache *cache);
void response_release(struct response *response);
