/* SPDX-License-Identifier: MIT */
/*
 * An inquiry asks a source about one device, for what is too costly or too rare to come with every
 * description or sample. The source answers with attributes, replies and problems.
 */
#pragma once

#include "util/base.h"

enum request_kind {
	REQUEST_LINKS,	   /* answered with ATTR_LINK */
	REQUEST_PROCESSES, /* see process_reply.h, as for the next */
	REQUEST_CLIENTS,
	REQUEST_SETTINGS, /* see setting.h, as for the next two */
	REQUEST_TUNE,
	REQUEST_RESTORE,
	REQUEST_WAKE, /* resumes a sleeping device, for a moment */
	REQUEST_KIND_COUNT
};

/* Both cross the worker's socket as they are. The kind says what the numbers mean. */
struct source_request {
	int64_t kind;
	int64_t numbers[7];
};

struct reply {
	int32_t kind;
	int32_t partition;
	int64_t numbers[7];
};
