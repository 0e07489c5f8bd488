/* SPDX-License-Identifier: MIT */
/*
 * Picking the best devices for a job: the set with the best weakest pair of links, then the best
 * total score, then the one that leaves the rest with the best total, then the lowest indexes.
 *
 * A device that is lost, failed, unbound or passed through is never picked, and a discrete GPU
 * comes before an integrated one. On the live machine a device must be accessible, and visible
 * under this process's environment, so a job stays within its allocation.
 */
#ifndef ACCELCTL_PICK_H
#define ACCELCTL_PICK_H

#include <accelctl/topology.h>

struct accel_choice;
struct accel_request;

enum accel_request_flag {
	ACCEL_REQUEST_IDLE = 1 << 0,	    /* only those that are known to be doing nothing */
	ACCEL_REQUEST_PARTITIONS = 1 << 1,  /* only partitions, rather than whole devices */
	ACCEL_REQUEST_ANY_VENDORS = 1 << 2, /* several vendors and kinds may share the answer */
	ACCEL_REQUEST_SEVERAL_MIG = 1 << 3, /* although one process can use only one instance */
	ACCEL_REQUEST_PREFER_IDLE = 1 << 4, /* those with a compute process come last */
};

/* For this many devices. NULL if memory ran out. */
ACCEL_API struct accel_request *accel_request_new(size_t count);
ACCEL_API void accel_request_free(struct accel_request *request);

/* Any of enum accel_request_flag together. */
ACCEL_API void accel_request_set_flags(struct accel_request *request, unsigned flags);

/* In bytes. A device of which it is not known does not qualify. */
ACCEL_API void accel_request_set_min_memory(struct accel_request *request, int64_t bytes);
ACCEL_API void accel_request_set_min_free_memory(struct accel_request *request, int64_t bytes);

ACCEL_API int accel_request_set_vendor(struct accel_request *request, const char *vendor,
				       struct accel_error **error);

/* Those nearest to this network or RDMA interface come first. */
ACCEL_API int accel_request_set_near(struct accel_request *request, const char *interface,
				     struct accel_error **error);

/*
 * The only ones to choose from, and those that must be chosen, as accel_inventory_select() reads
 * them.
 */
ACCEL_API int accel_request_set_candidates(struct accel_request *request, const char *list,
					   struct accel_error **error);
ACCEL_API int accel_request_set_included(struct accel_request *request, const char *list,
					 struct accel_error **error);

/*
 * Chooses among the devices that the context last listed, or lists them first. It gives exactly as
 * many as were asked for, or fails with ACCEL_ERROR_UNMET and says which constraint left too few.
 * It reserves nothing.
 */
ACCEL_API struct accel_choice *accel_pick(struct accel_context *context,
					  const struct accel_request *request,
					  struct accel_error **error);
ACCEL_API void accel_choice_free(struct accel_choice *choice);

/* In the order of their indexes. */
ACCEL_API const struct accel_selection *
accel_choice_get_selection(const struct accel_choice *choice);

/* The topology that it went by, with the problems met on the way. */
ACCEL_API const struct accel_topology *accel_choice_get_topology(const struct accel_choice *choice);

/* False if the search reached its limit, so that a better set may exist. */
ACCEL_API bool accel_choice_is_optimal(const struct accel_choice *choice);

/* Why these and not the others, a line each, for a person. NULL past the end. */
ACCEL_API const char *accel_choice_get_reason(const struct accel_choice *choice, size_t index);

#endif
