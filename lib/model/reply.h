/* SPDX-License-Identifier: MIT */
/* The facts that a source gives only in answer to a request. */
#pragma once

#include "model/fact.h"
#include "model/source_request.h"

enum reply_kind {
	/* To REQUEST_PROCESSES. A saved file gives command lines too, as ATTR_PROCESS_COMMAND. */
	REPLY_PROCESS,
	REPLY_DEVICE_USE,
	REPLY_COMPLETE,		/* there are no other processes */
	REPLY_COMPUTE_COMPLETE, /* there are no others that compute */

	/* To REQUEST_CLIENTS. */
	REPLY_CLIENT,
	REPLY_ENGINE,

	/* To REQUEST_SETTINGS. */
	REPLY_SETTING,
	REPLY_CLOCK_CHOICE,

	/* To REQUEST_TUNE and REQUEST_RESTORE. */
	REPLY_SET_RESULT,
};

/* It crosses the worker's socket as it is. */
struct reply {
	enum reply_kind kind;
	int partition;
	union {
		struct process_report process;
		unsigned device_use; /* the percentage that the processes share */
		struct client_report client;
		struct engine_report engine;
		struct setting_report setting;
		struct clock_choice choice;
		enum set_result set_result;
	};
};

/* Fills in the partition. */
void emit_reply(struct sink *sink, struct reply reply);

void emit_process(struct sink *sink, struct process_report process);
void emit_setting_range(struct sink *sink, enum accel_setting setting,
			const struct setting_range *range, const struct saved_state *saved);
void emit_choice(struct sink *sink, enum accel_setting setting, int64_t mhz, int64_t memory_mhz);

/* For bytes from another process: whether each enumeration, flag and text is one. */
bool reply_is_valid(const struct reply *reply);
