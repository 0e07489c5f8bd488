/* SPDX-License-Identifier: MIT */
/*
 * One reading of the processes. The drivers and libraries name those that they know (reports),
 * /proc shows who holds each node (holdings), and fdinfo what each holder of a DRM node uses
 * (clients).
 */
#pragma once

#include "context/inquire.h"
#include "host/proc.h"
#include "model/process.h"
#include "model/process_reply.h"

/* What a context keeps from one reading to the next. */
struct census_memory {
	struct name_list nodes; /* of all devices */
	struct holder_cache holders;
	struct client *clients;
	size_t client_count;
	struct known_user {
		uint32_t id;
		char name[64];
	} * users;
	size_t user_count;
};

/* A process on a device, while the sources are being heard. */
struct use {
	struct accel_process process;
	enum origin reporter; /* of the process's own figures; ORIGIN_NONE if it was only seen */
	int64_t pasid;
	int64_t client_memory; /* -1 if no client tells */
	bool holds_kfd;
	bool is_double; /* of another use, which has its figures */
};

struct census_device {
	bool awake;
	bool silent;	     /* a source that should have answered did not */
	bool all_told;	     /* by NVML, so that other holders of its node only look on */
	bool compute_told;   /* by KFD */
	bool holder_visible; /* it is passed through, and whoever has it shows in /proc */
	double shared_use;   /* the percentage that its processes share */
};

/* A holding of a node that has fdinfo. */
struct descriptor {
	int64_t number;
	size_t use;
	size_t client; /* SIZE_MAX if it has none */
};

struct census {
	struct accel_context *context;
	struct census_memory *memory;
	struct accel_processes *list;
	struct census_device *devices; /* by index */
	struct use *uses;
	size_t use_count;
	struct descriptor *descriptors;
	size_t descriptor_count;
	int64_t began; /* the uptime, or -1 */
	bool nested;
	int workers[ORIGIN_COUNT];
	bool failed; /* memory ran out */
};

/*
 * Finds or adds the use; the identity is NULL for a PID that is not local. NULL if memory ran out.
 */
struct use *census_use(struct census *census, const struct accel_device *device, int pid,
		       const struct process_identity *identity);

bool census_is_worker(const struct census *census, int pid);

/* NULL if there is no such process, or it is younger than the census, or memory ran out. */
const struct process_identity *census_identify(struct census *census, int pid);

/* Completes the identities with what is not needed earlier. */
void census_read_commands(struct census *census);

/* Takes the reports. */
void census_ask_sources(struct census *census);

/* Takes all that is known of a saved file's processes, and the gaps. No other step is needed. */
void census_read_saved(struct census *census);

/* Joins each of KFD's reports from another namespace to the local process that it must be of. */
void census_join_kfd(struct census *census);

/* Lists the nodes to look for. */
void census_choose_nodes(struct census *census);
bool device_has_node(const struct accel_device *device, const char *node, bool or_control_node);

/* Takes the holdings. Returns why some may be missing, or NULL. */
const char *census_find_holders(struct census *census);

/* Reads the descriptors' clients, and counts each for one use. */
void census_read_clients(struct census *census);
