/* SPDX-License-Identifier: MIT */
/*
 * Which devices are available to a job: those that no other job has leased, and that no job ahead
 * of it in the queue claims. It asks no driver.
 *
 * A need is a line "need COUNT NAME...", for so many of the named devices. In the order of the
 * queue, each need claims that many of those that are left, or all if too few are.
 */
#pragma once

#include "job/lease.h"
#include "pick/request.h"

/* A device or partition, as one job sees it. */
struct slot {
	const struct accel_device *device;
	char name[104];

	bool is_eligible; /* the request could get it if nothing else used it */
	bool is_included; /* the request must get it */
	size_t group;	  /* a job's devices are of one group */

	bool is_leased, is_claimed;
	size_t demand; /* how many needs name it */

	/* These three are carried over to the next inventory. */
	uint64_t unresponsive_since; /* or 0, also if it was not eligible before that */
	uint64_t leased_at;	     /* when it was last seen leased, or 0 */
	uint64_t busy_until;	     /* until then it counts as used outside any lease */

	bool was_tried; /* by a pick, since it became available */
	bool qualified; /* in the latest pick */
};

/* Zeroed, it is empty. */
struct claims {
	struct accel_inventory *inventory;
	struct slot *slots; /* by the inventory's rows */
	size_t count;
	size_t wanted, included; /* numbers of devices */
};

#define for_each_slot(name, claims)                                                                \
	for (struct slot * (name) = (claims)->slots;                                               \
	     (claims)->count && (name) < (claims)->slots + (claims)->count; (name)++)

/* Starts again on this inventory, with no slot eligible. False if memory ran out. */
bool claims_reset(struct claims *claims, const struct accel_inventory *inventory);
void claims_release(struct claims *claims);

/* The device may be of any inventory. NULL if it has no slot. */
struct slot *claims_find(const struct claims *claims, const struct accel_device *device);

/* Call once the eligible and included slots are marked. */
void claims_form_groups(struct claims *claims, const struct accel_request *request);

void claims_read_leases(struct claims *claims, const struct leases *leases);

/* Takes the needs of the jobs ahead. */
void claims_apply(struct claims *claims, const char *needs);

/* Neither leased nor claimed, and the same for its partitions or its parent. */
bool claims_is_left(const struct claims *claims, const struct slot *slot);

/* Left and eligible. */
bool claims_is_available(const struct claims *claims, const struct slot *slot);
bool claims_has_enough(const struct claims *claims);

/* This job's needs. There are none while busy devices keep it from starting. */
void claims_write_needs(const struct claims *claims, struct buffer *needs);
