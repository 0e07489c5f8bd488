/* SPDX-License-Identifier: MIT */
/*
 * A request asks a source about one device, for what is too costly or too rare to come with every
 * description or sample. The source answers with attributes, replies and problems.
 */
#pragma once

#include "model/process_reply.h"
#include "model/setting.h"

enum request_kind {
	REQUEST_LINKS,
	REQUEST_PROCESSES,
	REQUEST_CLIENTS,
	REQUEST_SETTINGS,
	REQUEST_TUNE,
	REQUEST_RESTORE,
	REQUEST_WAKE, /* resumes a sleeping device, for a moment */
};

struct descriptor_list {
	size_t count;
	struct descriptor_id items[8];
};

/* It crosses the worker's socket as it is. */
struct source_request {
	enum request_kind kind;
	union {
		bool with_peer_access;		    /* REQUEST_LINKS */
		struct descriptor_list descriptors; /* REQUEST_CLIENTS */
		struct earlier_states earlier;	    /* REQUEST_SETTINGS */
		struct setting_change change;	    /* REQUEST_TUNE and REQUEST_RESTORE */
	};
};
