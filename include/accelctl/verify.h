/* SPDX-License-Identifier: MIT */
/* A verification compares this library's answers with those of the vendors' own tools. */
#ifndef ACCELCTL_VERIFY_H
#define ACCELCTL_VERIFY_H

#include <accelctl/inventory.h>

struct accel_verification;

/* Of one key or field of one device, or of whether the device is there at all. */
struct accel_comparison;

enum accel_verdict {
	ACCEL_VERDICT_AGREES,
	ACCEL_VERDICT_DIFFERS,
	ACCEL_VERDICT_NOT_COMPARED,
};

enum accel_side {
	ACCEL_SIDE_OURS,
	ACCEL_SIDE_THEIRS,
};

/*
 * Reads the machine of a config, which may be NULL, through every source but the tools. Then it
 * runs each installed tool, unless a device of that vendor sleeps, and reads the machine again. It
 * does so up to five times while a moving reading disagrees, so it can take many seconds.
 *
 * If "against" is not NULL, its machine is a tool's saved output, and no tool is run. That is of
 * another moment, so only what does not move is compared.
 *
 * "devices" is a list as for accel_inventory_select(), or NULL for all that either side has.
 */
ACCEL_API struct accel_verification *accel_verify(const struct accel_config *config,
						  const struct accel_config *against,
						  const char *devices, struct accel_error **error);
ACCEL_API void accel_verification_free(struct accel_verification *verification);

/* True if something was compared, and nothing differs. */
ACCEL_API bool accel_verification_is_ok(const struct accel_verification *verification);

/* How many comparisons agree or differ. */
ACCEL_API size_t accel_verification_get_compared(const struct accel_verification *verification);

/* The devices as our sources found them. */
ACCEL_API const struct accel_inventory *
accel_verification_get_inventory(const struct accel_verification *verification);

/* In the order of our devices; those that only the tool has come last. NULL past the end. */
ACCEL_API const struct accel_comparison *
accel_verification_get_comparison(const struct accel_verification *verification, size_t index);

/* What went wrong on either side. NULL past the end. */
ACCEL_API const struct accel_error *
accel_verification_get_problem(const struct accel_verification *verification, size_t index);

ACCEL_API enum accel_verdict
accel_comparison_get_verdict(const struct accel_comparison *comparison);

/* Our device or partition. If only the tool has it: NULL, or a partition's parent. */
ACCEL_API const struct accel_device *
accel_comparison_get_device(const struct accel_comparison *comparison);

/*
 * The key or field as JSON names it, such as "uuid", "aliases.minor" or "power_watts". It is
 * "device" or "partition" for the thing as a whole, and the values are then its ids.
 */
ACCEL_API const char *accel_comparison_get_field(const struct accel_comparison *comparison);

/*
 * A side's value is a text or a number, and the other of the two is NULL or NaN. Both are, if that
 * side has no value. Of several readings, these are the two that are nearest to each other.
 */
ACCEL_API const char *accel_comparison_get_text(const struct accel_comparison *comparison,
						enum accel_side side);
ACCEL_API double accel_comparison_get_number(const struct accel_comparison *comparison,
					     enum accel_side side);

/* How far apart the numbers may be, in their unit; 0 where the values must be equal. */
ACCEL_API double accel_comparison_get_tolerance(const struct accel_comparison *comparison);

/* A few words on why it was not compared, or why a side has no value; else NULL. */
ACCEL_API const char *accel_comparison_get_reason(const struct accel_comparison *comparison);

#endif
