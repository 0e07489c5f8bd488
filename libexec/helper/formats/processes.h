/* SPDX-License-Identifier: MIT */
/* The processes that a tool lists on one device. */
#pragma once

#include "reader.h"

#define MAX_LISTED_PROCESSES 4096
#define MAX_COMMAND_BYTES 4096

/* Which of the device's processes the tool says that it has listed. */
enum process_scope {
	PROCESSES_UNKNOWN,
	PROCESSES_COMPUTE,
	PROCESSES_ALL,
};

struct listed_process {
	int64_t pid;
	int64_t memory; /* -1 if unknown */
	int partition;
	bool computes;
	char *command; /* NULL if unknown */
};

struct process_list {
	struct listed_process *items;
	size_t count;
	enum process_scope scope;
	bool has_gap; /* an entry was skipped or truncated */
};

/* Copies the command, which may be NULL. An entry with no PID is a gap. False on error. */
bool process_list_add(struct process_list *list, struct listed_process process, const char *command,
		      struct reader *reader, size_t line);

/* A sink that takes no replies gets only the command lines. False on error. */
bool process_list_emit(const struct process_list *list, struct reader *reader, struct sink *sink);
void process_list_release(struct process_list *list);
