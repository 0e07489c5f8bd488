/* SPDX-License-Identifier: MIT */
/* A context: a host, a session for each source, and the latest inventory. */
#pragma once

#include "core/idle_release.h"
#include "model/inventory.h"
#include "platform/platform.h"
#include "session/sessions.h"

struct accel_context {
	struct mutex lock;
	long owner; /* the process that opened it */
	struct accel_config *config;
	enum accel_machine_kind kind;
	struct host *host;
	struct buffer saved; /* a saved file's facts */
	bool replay_ended;   /* a capture has no more readings */
	struct session sessions[SOURCE_COUNT];
	struct idle_release idle_releases[SOURCE_COUNT];

	/* The bus source's slots, as the other sources are told of them. */
	struct bus_device *bus;
	size_t bus_count;

	struct accel_inventory *inventory;
	uint64_t rescan_at;
	uint64_t health_expires_at; /* when some device's health will change by itself */
	uint64_t sample_seq;	    /* counts the samples */
	uint64_t sample_time;
	struct field_set default_fields;
	struct process_cache *process_cache; /* NULL until processes are read */
};

/* What a source knows of a device of the latest inventory, or NULL. */
static inline struct source_device *context_source_device(const struct accel_context *context,
							  const struct accel_device *device,
							  enum source_id source_id)
{
	const struct session *session = &context->sessions[source_id];

	return (size_t)device->slot[source_id] < session->device_count
		       ? session->devices[device->slot[source_id]]
		       : NULL;
}

void process_cache_free(struct process_cache *cache);

/* A saved file's context, for facts that tools have just given. NULL if memory ran out. */
struct accel_context *context_open_facts(const struct buffer *facts);

/* Takes the lock, unless this is a forked process. Returns 0 or -1. */
int context_enter(struct accel_context *context, struct accel_error **error);
void context_leave(struct accel_context *context);

/*
 * Asks every source that is needed what there is. A library that has to start gets the long
 * deadline only if the caller is patient. False if memory ran out.
 */
bool context_rescan(struct accel_context *context, bool allow_slow_start);

/* Builds a new inventory if a session has changed. False if memory ran out, now or in a task. */
bool context_update_inventory(struct accel_context *context);
