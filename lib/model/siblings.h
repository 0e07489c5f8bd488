/* SPDX-License-Identifier: MIT */
/* Siblings are the data-centre devices of one model in a machine. They should be alike. */
#pragma once

#include "model/inventory.h"

/* The bits of ATTR_TRAITS. */
enum device_trait {
	TRAIT_DATA_CENTRE = 1 << 0,
	TRAIT_MODULE = 1 << 1,	     /* SXM or OAM: all are on one board, and share a firmware */
	TRAIT_UNEVEN_LINKS = 1 << 2, /* a guest that has part of the board sees unequal counts */
	TRAIT_WIRED_LINKS = 1 << 3,  /* its links need no bridge, so it has some if a sibling has */
};

bool device_has_trait(const struct accel_device *device, enum device_trait trait);
bool device_is_in_guest(const struct accel_device *device);

/* The device's first sibling after the given one, or with NULL its first. NULL past the last. */
const struct accel_device *sibling_next(const struct accel_device *device,
					const struct accel_device *after);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable */
#define for_each_sibling(sibling, device)                                                          \
	for (const struct accel_device *sibling = sibling_next(device, NULL); sibling;             \
	     sibling = sibling_next(device, sibling))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each adds a condition for what differs and should not. False if memory ran out. */
bool siblings_compare_links(struct accel_device *device);
bool siblings_compare_settings(struct accel_device *device);

/* Whether it has links down, and only siblings that were skipped could show if they are wired. */
bool siblings_are_needed(const struct accel_device *device);
