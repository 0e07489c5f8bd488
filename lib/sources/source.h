/* SPDX-License-Identifier: MIT */
/*
 * A source is one way of asking about devices. It has no globals, prints nothing, and reaches the
 * machine only through the host. The same code runs in the caller's process or in a worker.
 *
 * It numbers its devices from 0, and such a "slot" keeps its meaning until the source is closed.
 * A slot has one task at a time. Different slots' tasks, and a scan, may run at once, because any
 * of them may be stuck in a driver for good.
 */
#pragma once

#include "host/host.h"
#include "model/reply.h"

/* A device that the bus source found, as the other sources are told of it. */
struct bus_device {
	int64_t address;      /* PCI_ADDRESS_NONE for a platform device */
	int64_t memory_total; /* from the catalog, or -1 */
	int32_t vendor_id;
	int32_t device_id;
	int32_t state;
	int32_t can_suspend;
	char name[64];	 /* its directory's */
	char driver[32]; /* empty if it has none */
};

struct bus {
	const struct bus_device *devices;
	size_t count;
	const struct tool_config *tool_config; /* for the source of that name alone */
};

enum source_need {
	NEED_NONE,
	NEED_POSSIBLE, /* worth a try, but a missing library is no problem */
	NEED_PRESENT,
};

/* Each of the last two reports why it did not succeed. */
struct setting_ops {
	/* Emits each setting's range and saved state, and the supported clocks. */
	void (*describe)(void *state, size_t index, struct sink *sink);

	/* Resumes a sleeping device. May be NULL. */
	void (*wake)(void *state, size_t index, struct sink *sink);

	enum set_result (*set)(void *state, size_t index, const struct setting_change *change,
			       struct sink *sink);
	enum set_result (*restore)(void *state, size_t index, const struct setting_change *change,
				   struct sink *sink);
};

struct source {
	enum source_id source_id;
	const char *vendor; /* of all its devices; NULL for the kernel */
	bool is_library;

	/* Whether most machines with its hardware lack it, so that its absence is no problem. */
	bool is_optional;

	/* Whether it is asked only for what the others cannot tell, and overrides nothing. */
	bool only_fills_gaps;

	/* Whether it lists exactly the devices that this process may use. */
	bool decides_access;

	/* Whether it keeps devices from suspending for as long as it is open. */
	bool keeps_awake;

	/* Whether it should know this device. */
	bool (*covers)(const struct bus_device *device);

	/* Whether it would add nothing to what a library says of this device. May be NULL. */
	bool (*is_redundant)(const struct bus_device *device);

	/* Whether asking about this device would disturb the process that asks. May be NULL. */
	bool (*needs_worker)(const struct bus_device *device);

	/* Looks, cheaply and loading nothing, for devices that the bus cannot show. May be NULL. */
	enum source_need (*probe)(struct host *host);

	/* Returns the source's state, or reports a problem and returns NULL. */
	void *(*open)(struct host *host, struct sink *sink);

	/* Returns how many slots there are now, or reports a problem and returns -1. */
	int (*scan)(void *state, const struct bus *bus, struct sink *sink);

	/* Emits the slot's attributes. With no identity among them, the earlier ones stand. */
	void (*describe)(void *state, size_t index, struct sink *sink);

	/*
	 * Emits measurements. A field that it passes over is unsupported. If it is NULL, the source
	 * is closed as soon as it has described its devices.
	 */
	void (*sample)(void *state, size_t index, struct field_set wanted, struct sink *sink);

	/* These answer requests, and each may be NULL. See model/reply.h. */
	void (*links)(void *state, size_t index, struct sink *sink);
	void (*processes)(void *state, size_t index, struct sink *sink);
	void (*clients)(void *state, size_t index, const struct descriptor_list *descriptors,
			struct sink *sink);
	const struct setting_ops *settings;

	void (*close)(void *state);
};

/* NULL if the source was left out of this build. */
const struct source *source_for(enum source_id source_id);

extern const struct source bus_source, tools_source, drivers_source, cuda_source, level_zero_source,
	nvml_source;

bool source_answers(const struct source *source, enum request_kind kind);

/* Calls the function for the request, which the source must have. */
void source_run_request(const struct source *source, void *state, size_t index,
			const struct source_request *request, struct sink *sink);

struct path bus_device_path(const struct bus_device *device);
