/* SPDX-License-Identifier: MIT */
/*
 * A verification compares this library's values with those of the vendors' own tools. It never
 * changes, and owns its comparisons.
 */
#ifndef ACCELCTL_VERIFY_H
#define ACCELCTL_VERIFY_H

#include <accelctl/inventory.h>

struct accel_verification;

/* Compares one key or field of one device, or whether the device is present. */
struct accel_comparison;

enum accel_verdict {
	ACCEL_VERDICT_AGREES,
	ACCEL_VERDICT_DIFFERS,
	ACCEL_VERDICT_NOT_COMPARED,
};

enum accel_side {
	ACCEL_SIDE_OURS,   /* this library */
	ACCEL_SIDE_THEIRS, /* the vendor's tool */
};

/*
 * Reads a machine through every source but the tools. Then it runs each installed tool, unless a
 * device of that vendor is asleep, and reads the machine again. It does so up to five times while a
 * changing reading differs, so it can block for many seconds.
 *
 * @param config The machine, as for accel_open(); may be NULL.
 * @param against NULL, or a config whose machine is a tool's saved output. No tool is then run, and
 *     only values that do not change over time are compared.
 * @param devices A list as for accel_inventory_select(), or NULL for all that either side has.
 * @return A verification to free with accel_verification_free(), or NULL. A difference is not a
 *     failure. ACCEL_ERROR_INVALID means that "against" is not a tool's output, or that it is NULL
 *     and the machine is a saved file.
 */
ACCEL_API struct accel_verification *accel_verify(const struct accel_config *config,
						  const struct accel_config *against,
						  const char *devices, struct accel_error **error);

/* Frees a verification. */
ACCEL_API void accel_verification_free(struct accel_verification *verification);

/* Returns true if something was compared and nothing differs. */
ACCEL_API bool accel_verification_is_ok(const struct accel_verification *verification);

/* Returns the number of comparisons that agree or differ. */
ACCEL_API size_t accel_verification_get_compared(const struct accel_verification *verification);

/* Returns the devices as the library's sources found them. */
ACCEL_API const struct accel_inventory *
accel_verification_get_inventory(const struct accel_verification *verification);

/*
 * Returns a comparison, or NULL past the end. They are in the order of the inventory's devices;
 * devices that only the tool has come last.
 */
ACCEL_API const struct accel_comparison *
accel_verification_get_comparison(const struct accel_verification *verification, size_t index);

/* Returns a problem of either side, or NULL past the end. */
ACCEL_API const struct accel_error *
accel_verification_get_problem(const struct accel_verification *verification, size_t index);

/* Returns whether the two sides agree, differ or were not compared. */
ACCEL_API enum accel_verdict
accel_comparison_get_verdict(const struct accel_comparison *comparison);

/*
 * Returns the device or partition. For one that only the tool has, it returns NULL, or a
 * partition's parent.
 */
ACCEL_API const struct accel_device *
accel_comparison_get_device(const struct accel_comparison *comparison);

/*
 * Returns the key or field as JSON names it, such as "uuid", "aliases.minor" or "power_watts". It
 * is "device" or "partition" if the comparison is about its presence; the values are then its ids.
 */
ACCEL_API const char *accel_comparison_get_field(const struct accel_comparison *comparison);

/* Returns one side's value if it is text; NULL if it is a number or that side has no value. */
ACCEL_API const char *accel_comparison_get_text(const struct accel_comparison *comparison,
						enum accel_side side);

/*
 * Returns one side's value if it is a number; NaN if it is text or that side has no value. Of
 * several readings, the two sides give the pair that is closest.
 */
ACCEL_API double accel_comparison_get_number(const struct accel_comparison *comparison,
					     enum accel_side side);

/* Returns how far the numbers may differ, in their unit; 0 if the values must be equal. */
ACCEL_API double accel_comparison_get_tolerance(const struct accel_comparison *comparison);

/* Returns a few words on why it was not compared or why a side has no value; otherwise NULL. */
ACCEL_API const char *accel_comparison_get_reason(const struct accel_comparison *comparison);

#endif
