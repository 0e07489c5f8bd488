/* SPDX-License-Identifier: MIT */
/*
 * Clocks and power limits, on NVML, amdgpu, i915 and xe: what they may be, changing them, and
 * putting them back. A change is planned, written to a journal, applied and read back. If one
 * device fails, the others are undone. These calls use the devices that the context last listed.
 */
#ifndef ACCELCTL_CLOCKS_H
#define ACCELCTL_CLOCKS_H

#include <accelctl/sample.h>

struct accel_clocks;
struct accel_tuning;

/* Clocks are in MHz, and the power limit in watts. */
enum accel_setting {
	ACCEL_SETTING_GRAPHICS_CLOCK,
	ACCEL_SETTING_MEMORY_CLOCK,
	ACCEL_SETTING_POWER_LIMIT,
};

/* Its name in JSON, such as "memory_clock"; NULL if there is no such setting. */
ACCEL_API const char *accel_setting_name(enum accel_setting setting);

/* Reads the settings of the selection, or of every device if it is NULL. It changes nothing. */
ACCEL_API struct accel_clocks *accel_clocks_read(struct accel_context *context,
						 const struct accel_selection *selection,
						 struct accel_error **error);
ACCEL_API void accel_clocks_free(struct accel_clocks *clocks);

/* By position, and NULL past the last. A partition is given as its parent, whose clocks it has. */
ACCEL_API const struct accel_device *accel_clocks_get_device(const struct accel_clocks *clocks,
							     size_t position);

/* Who has changed the device: "set" for accel_tuning_apply(), "run-..." or "job-..."; or NULL. */
ACCEL_API const char *accel_clocks_get_owner(const struct accel_clocks *clocks, size_t position);

/* Fresh if the values that the setting takes are known. Otherwise, why they are not. */
ACCEL_API enum accel_status accel_clocks_get_status(const struct accel_clocks *clocks,
						    size_t position, enum accel_setting setting);

/* The clock that it runs at, or the limit that is set. */
ACCEL_API double accel_clocks_get_current(const struct accel_clocks *clocks, size_t position,
					  enum accel_setting setting);

/* The ends of what may be set. */
ACCEL_API double accel_clocks_get_lowest(const struct accel_clocks *clocks, size_t position,
					 enum accel_setting setting);
ACCEL_API double accel_clocks_get_highest(const struct accel_clocks *clocks, size_t position,
					  enum accel_setting setting);

/* The supported clocks from the highest down, and NaN past the last. A power limit has none. */
ACCEL_API double accel_clocks_get_choice(const struct accel_clocks *clocks, size_t position,
					 enum accel_setting setting, size_t index);

/* What went wrong while reading; NULL past the last. */
ACCEL_API const struct accel_error *accel_clocks_get_problem(const struct accel_clocks *clocks,
							     size_t index);

/*
 * Plans a change, and changes nothing. gpu_freq is as Slurm's --gpu-freq, such as
 * "low,memory=high", or NULL. watts is a power limit, or 0 for none. Each device of the selection
 * must support all that is asked, and none may be a partition. A NULL selection means every device
 * that does support it. Fails with ACCEL_ERROR_INVALID if the request makes no sense, and with
 * ACCEL_ERROR_UNMET if a device cannot meet it.
 */
ACCEL_API struct accel_tuning *accel_tuning_plan(struct accel_context *context,
						 const struct accel_selection *selection,
						 const char *gpu_freq, double watts,
						 struct accel_error **error);
ACCEL_API void accel_tuning_free(struct accel_tuning *tuning);

/* Whether gpu_freq said "verbose". */
ACCEL_API bool accel_tuning_is_verbose(const struct accel_tuning *tuning);

/*
 * Why applying it is bound to fail, or NULL: privilege is lacking (ACCEL_ERROR_DENIED), or the
 * machine is a capture or a saved file. The plan stands all the same, for a dry run.
 */
ACCEL_API const struct accel_error *accel_tuning_get_obstacle(const struct accel_tuning *tuning);

/* A step gives one setting of one device a value. A device's steps are together. */
ACCEL_API size_t accel_tuning_get_step_count(const struct accel_tuning *tuning);
ACCEL_API const struct accel_device *accel_tuning_get_step_device(const struct accel_tuning *tuning,
								  size_t step);
ACCEL_API enum accel_setting accel_tuning_get_step_setting(const struct accel_tuning *tuning,
							   size_t step);
ACCEL_API double accel_tuning_get_step_value(const struct accel_tuning *tuning, size_t step);

/* What accel_clocks_get_current() was when the plan was made. */
ACCEL_API double accel_tuning_get_step_current(const struct accel_tuning *tuning, size_t step);

/*
 * Makes the change, which stands until accel_tuning_restore() or a reboot. It may follow an earlier
 * one, and what is restored is then the state before the first. Fails with ACCEL_ERROR_UNMET if a
 * run or a job has changed one of the devices.
 */
ACCEL_API int accel_tuning_apply(struct accel_context *context, const struct accel_tuning *tuning,
				 struct accel_error **error);

/*
 * Undoes accel_tuning_apply() on the selection, or everywhere if it is NULL, and finishes what runs
 * that died have left. Returns how many devices it restored, or -1. A device that fails stays in
 * the journal, and the others are still restored.
 */
ACCEL_API int accel_tuning_restore(struct accel_context *context,
				   const struct accel_selection *selection,
				   struct accel_error **error);

/* The same, but it also undoes the changes of jobs that were begun and never ended. */
ACCEL_API int accel_tuning_restore_forced(struct accel_context *context,
					  const struct accel_selection *selection,
					  struct accel_error **error);

#endif
