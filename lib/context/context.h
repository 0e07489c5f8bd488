/* SPDX-License-Identifier: MIT */
/* A context: a host, a session for each source, and the latest inventory. */
#pragma once

#include <pthread.h>

#include "context/rest.h"
#include "context/sessions.h"
#include "model/inventory.h"

struct accel_context {
	pthread_mutex_t lock;
	long owner; /* the process that opened it */
	struct accel_config *config;
	enum accel_machine_kind kind;
	struct host *host;
	struct buffer saved; /* a saved file's facts */
	bool ran_out;	     /* a capture has no more readings */
	struct session sessions[ORIGIN_COUNT];
	struct rest rests[ORIGIN_COUNT];

	/* The bus source's slots, as the other sources are told of them. */
	struct bus_device *bus;
	size_t bus_count;

	struct accel_inventory *inventory;
	uint64_t rescan_at;
	uint64_t review_at; /* when some device's health will change by itself */
	uint64_t round;	    /* counts the samples */
	uint64_t round_time;
	field_set default_fields;
	struct census_memory *census; /* NULL until processes are read */
};

/* What a source knows of a device of the latest inventory, or NULL. */
static inline struct slot *context_slot(const struct accel_context *context,
					const struct accel_device *device, enum origin origin)
{
	const struct session *session = &context->sessions[origin];

	return (size_t)device->slot[origin] < session->slot_count
		       ? session->slots[device->slot[origin]]
		       : NULL;
}

void census_memory_free(struct census_memory *memory);

/* A saved file's context, for facts that tools have just given. NULL if memory ran out. */
struct accel_context *context_open_facts(const struct buffer *facts);

/* Takes the lock, unless this is a forked process. Returns 0 or -1. */
int context_enter(struct accel_context *context, struct accel_error **error);
void context_leave(struct accel_context *context);

/*
 * Asks every source that is needed what there is. A library that has to start gets the long
 * deadline only if the caller is patient. False if memory ran out.
 */
bool context_rescan(struct accel_context *context, bool patient);

/* Builds a new inventory if a session has changed. False if memory ran out, now or in a task. */
bool context_update_inventory(struct accel_context *context);
