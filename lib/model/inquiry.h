/* SPDX-License-Identifier: MIT */
/*
 * An inquiry asks a source about one device, for what is too costly or too rare to come with every
 * description or sample. The source answers with attributes, replies and problems.
 */
#pragma once

#include "model/base.h"

enum inquiry_kind {
	INQUIRE_LINKS,	   /* answered with ATTR_LINK */
	INQUIRE_PROCESSES, /* see process_reply.h, as for the next */
	INQUIRE_CLIENTS,
	INQUIRE_SETTINGS, /* see setting.h, as for the next two */
	INQUIRE_TUNE,
	INQUIRE_RESTORE,
	INQUIRE_WAKE, /* resumes a sleeping device, for a moment */
	INQUIRY_KINDS
};

/* Both cross the worker's socket as they are. The kind says what the numbers mean. */
struct inquiry {
	int64_t kind;
	int64_t numbers[7];
};

struct reply {
	int32_t kind;
	int32_t partition;
	int64_t numbers[7];
};
