/* SPDX-License-Identifier: MIT */
/* An export describes devices in the form that a shell, container runtime or scheduler reads. */
#ifndef ACCELCTL_EXPORT_H
#define ACCELCTL_EXPORT_H

#include <accelctl/inventory.h>

struct accel_export;
struct accel_export_options;

enum accel_consumer {
	ACCEL_CONSUMER_ENV,    /* "export" and "unset" lines for a POSIX shell */
	ACCEL_CONSUMER_DOCKER, /* flags for "docker run" and "podman run"; none needs quoting */
	ACCEL_CONSUMER_CDI,    /* a Container Device Interface spec, in JSON */
	ACCEL_CONSUMER_GRES,   /* Slurm's gres.conf */
	ACCEL_CONSUMER_LABELS, /* a feature file for Kubernetes' Node Feature Discovery */
};

/* The word that follows "accelctl export"; NULL past the last. */
ACCEL_API const char *accel_consumer_name(enum accel_consumer consumer);

/* Options may be shared among threads while nobody changes them. */
ACCEL_API struct accel_export_options *accel_export_options_new(enum accel_consumer consumer,
								struct accel_error **error);
ACCEL_API void accel_export_options_free(struct accel_export_options *options);

/* A CDI spec's kind, as "vendor.com/class". NULL is the default, "accelctl.local/device". */
ACCEL_API int accel_export_options_set_kind(struct accel_export_options *options, const char *kind,
					    struct accel_error **error);

/*
 * Exports the selection, which may come from any inventory of the context. A divided device stands
 * for its partitions. It fails with ACCEL_ERROR_UNMET if one of them is unusable or lacks what
 * the consumer needs.
 *
 * With no selection it takes all the devices that it can, and a note names each of the others. It
 * then fails only if none is left, except that labels can say so.
 */
ACCEL_API struct accel_export *accel_export_make(struct accel_context *context,
						 const struct accel_selection *selection,
						 const struct accel_export_options *options,
						 struct accel_error **error);
ACCEL_API void accel_export_free(struct accel_export *result);

/* Whole lines, ready to be written to a file. Never NULL. */
ACCEL_API const char *accel_export_get_text(const struct accel_export *result);

/* A line each, for a person: what was left out or could not be known. NULL past the end. */
ACCEL_API const char *accel_export_get_note(const struct accel_export *result, size_t index);

/*
 * The devices and partitions of the gres.conf that this selection, or NULL, would give, a line
 * each. Slurm's number for a GPU, as in $SLURM_JOB_GPUS, is its position here.
 */
ACCEL_API struct accel_selection *accel_export_gres_order(struct accel_context *context,
							  const struct accel_selection *selection,
							  struct accel_error **error);

#endif
