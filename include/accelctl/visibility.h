/* SPDX-License-Identifier: MIT */
/*
 * A visibility says which devices a process with some environment sees, under which numbers, and
 * why not the others. An environment is the inverse: the variables that show it chosen devices.
 */
#ifndef ACCELCTL_VISIBILITY_H
#define ACCELCTL_VISIBILITY_H

#include <accelctl/inventory.h>

struct accel_visibility;
struct accel_environment;

/* How one runtime regards one device or partition. */
struct accel_sighting;

enum accel_runtime {
	ACCEL_RUNTIME_CUDA,
	ACCEL_RUNTIME_ROCR,
	ACCEL_RUNTIME_HIP, /* it filters what ROCr has left */
	ACCEL_RUNTIME_LEVEL_ZERO,
	ACCEL_RUNTIME_GAUDI,
	ACCEL_RUNTIME_NEURON,
	ACCEL_RUNTIME_TENSTORRENT,
};

/* Its name in JSON, its name for people, and the variables that steer it. NULL past the last. */
ACCEL_API const char *accel_runtime_name(enum accel_runtime runtime);
ACCEL_API const char *accel_runtime_get_title(enum accel_runtime runtime);
ACCEL_API const char *accel_runtime_get_variable(enum accel_runtime runtime, size_t index);

/*
 * Applies an environment to the context's latest inventory, and lists the machine only if there is
 * none yet. The environment is "NAME=VALUE" strings up to a NULL; NULL is this process's own.
 *
 * CUDA is started only where the set of visible devices depends on its order: as for indexes
 * among mixed models. It can be asked only under this process's own values of its variables.
 */
ACCEL_API struct accel_visibility *accel_visibility_read(struct accel_context *context,
							 const char *const *environment,
							 struct accel_error **error);

/*
 * The same for the environment that a process started with. Access is judged as the caller's,
 * less the nodes that the process's /dev lacks; a device cgroup of its own cannot be seen. It fails
 * on a capture or saved file, which holds no environments.
 */
ACCEL_API struct accel_visibility *
accel_visibility_read_process(struct accel_context *context, int pid, struct accel_error **error);
ACCEL_API void accel_visibility_free(struct accel_visibility *visibility);

/*
 * Starts CUDA, which is slow, if only it knows the ordinals and it can be asked as said above. An
 * order that stays unknown is no failure. This changes the visibility, so it ends the life of its
 * inventory, sightings and texts, and no other thread may be reading it.
 */
ACCEL_API int accel_visibility_ask_order(struct accel_visibility *visibility,
					 struct accel_context *context, struct accel_error **error);

ACCEL_API const struct accel_inventory *
accel_visibility_get_inventory(const struct accel_visibility *visibility);

/*
 * Whether its vendor's runtime (for AMD, HIP) shows a device or partition, which may be of any
 * inventory of the same context: 1, 0, or -1 if that is unknown. It is 1 where no runtime has a
 * variable for the device. A device is seen only if all its partitions, tiles or cores are, so
 * that handing it on widens nothing; a GPU in MIG mode is if any instance is. An instance is seen
 * unless the environment excludes it, even where one process can use only one.
 */
ACCEL_API int accel_visibility_sees(const struct accel_visibility *visibility,
				    const struct accel_device *device);

/* The value that a runtime's variable had, made printable; NULL if it was unset. */
ACCEL_API const char *accel_visibility_get_value(const struct accel_visibility *visibility,
						 const char *name);

/*
 * A runtime's devices fall into three lists, each NULL past its end: those that it shows, in its
 * order where that is known; those that it hides; and those for which nothing here can tell.
 */
ACCEL_API const struct accel_sighting *
accel_visibility_get_visible(const struct accel_visibility *visibility, enum accel_runtime runtime,
			     size_t index);
ACCEL_API const struct accel_sighting *
accel_visibility_get_hidden(const struct accel_visibility *visibility, enum accel_runtime runtime,
			    size_t index);
ACCEL_API const struct accel_sighting *
accel_visibility_get_undecided(const struct accel_visibility *visibility,
			       enum accel_runtime runtime, size_t index);

/* True if nothing is undecided, and everything visible has its ordinal. */
ACCEL_API bool accel_visibility_is_order_known(const struct accel_visibility *visibility,
					       enum accel_runtime runtime);

/* A line for a person, on a bad entry or on why the order is unknown; or NULL. */
ACCEL_API const char *accel_visibility_get_note(const struct accel_visibility *visibility,
						enum accel_runtime runtime);

ACCEL_API const struct accel_device *
accel_sighting_get_device(const struct accel_sighting *sighting);

/* The number that the process knows it by; -1 unless it is visible and that is known. */
ACCEL_API int accel_sighting_get_ordinal(const struct accel_sighting *sighting);

/* Where a runtime counts Intel's tiles or Neuron's cores, which of the device's it is; else -1. */
ACCEL_API int accel_sighting_get_unit(const struct accel_sighting *sighting);

/* Why it is hidden or undecided; NULL if it is visible. */
ACCEL_API const char *accel_sighting_get_reason(const struct accel_sighting *sighting);

/*
 * The variables to set and unset so that a process sees just the selection, in its order where the
 * runtime allows. A divided device stands for all its parts. Other vendors' devices are hidden
 * where their runtime has a way. It fails with ACCEL_ERROR_NO_MATCH if a device cannot be named
 * to its runtime. Of this process's own environment, only NEURON_LOGICAL_NC_CONFIG has a say.
 * A NULL selection means every device.
 */
ACCEL_API struct accel_environment *accel_environment_for(struct accel_context *context,
							  const struct accel_selection *selection,
							  struct accel_error **error);
ACCEL_API void accel_environment_free(struct accel_environment *environment);

/* The name is NULL past the end. A NULL value means that the variable is to be unset. */
ACCEL_API const char *accel_environment_get_name(const struct accel_environment *environment,
						 size_t index);
ACCEL_API const char *accel_environment_get_value(const struct accel_environment *environment,
						  size_t index);

#endif
