/* SPDX-License-Identifier: MIT */
/* A sample is one reading of each chosen field on each chosen device. */
#ifndef ACCELCTL_SAMPLE_H
#define ACCELCTL_SAMPLE_H

#include <accelctl/field.h>
#include <accelctl/inventory.h>

struct accel_query;
struct accel_reading;
struct accel_sample;
struct accel_source;

/* Only a fresh or a stale reading has a value. */
enum accel_status {
	ACCEL_STATUS_FRESH,
	ACCEL_STATUS_SEEDED,	  /* a rate needs a second reading, as after a counter's reset */
	ACCEL_STATUS_STALE,	  /* an earlier value; see its age */
	ACCEL_STATUS_UNSUPPORTED, /* no source offers it for this device */
	ACCEL_STATUS_UNAVAILABLE, /* it could not be had this time */
	ACCEL_STATUS_DENIED,
	ACCEL_STATUS_ASLEEP,
	ACCEL_STATUS_TIMEOUT,
	ACCEL_STATUS_LOST,
};

/* The name in JSON; NULL past the last status. */
ACCEL_API const char *accel_status_name(enum accel_status status);

/*
 * A query narrows a sample; what it leaves out is not read. Until a field is added it asks for the
 * standard and extra ones, and until a device is added, for all devices. NULL if memory ran out.
 */
ACCEL_API struct accel_query *accel_query_new(void);
ACCEL_API void accel_query_free(struct accel_query *query);

/* Returns 0, or -1 if there is no such field. */
ACCEL_API int accel_query_add_field(struct accel_query *query, enum accel_field field,
				    struct accel_error **error);

/*
 * A device is sampled together with its partitions, whichever of them is added. The query keeps no
 * pointer to it. Returns 0, or -1 if memory ran out.
 */
ACCEL_API int accel_query_add_device(struct accel_query *query, const struct accel_device *device,
				     struct accel_error **error);

/*
 * Reads the machine once. The query may be NULL, for the default fields of all devices.
 *
 * It blocks until the sources answer or their timeout passes, and starts any that do not run. It
 * never wakes a device. It does not wait for a rate: a rate covers the time since the context last
 * read that counter, so its first reading is seeded.
 *
 * A device or source that fails gives statuses and problems, and still a sample. NULL means that
 * memory ran out, or that the context was opened before fork(). The caller frees the sample, which
 * never changes and may outlive the context. All that its getters return lives as long as it does.
 */
ACCEL_API struct accel_sample *accel_sample(struct accel_context *context,
					    const struct accel_query *query,
					    struct accel_error **error);
ACCEL_API void accel_sample_free(struct accel_sample *sample);

/* The devices as they were then. A context looks for changes every two seconds of sampling. */
ACCEL_API const struct accel_inventory *
accel_sample_get_inventory(const struct accel_sample *sample);

/* Seconds since the Unix epoch. */
ACCEL_API double accel_sample_get_time(const struct accel_sample *sample);

/* Whether any reading is seeded, so that another sample, a little later, would tell more. */
ACCEL_API bool accel_sample_has_seeded(const struct accel_sample *sample);

/* The problems of the sample's inventory, then those of the reading. NULL past the end. */
ACCEL_API size_t accel_sample_get_problem_count(const struct accel_sample *sample);
ACCEL_API const struct accel_error *accel_sample_get_problem(const struct accel_sample *sample,
							     size_t index);

/* In the functions below, the device may come from any inventory of the same context. */

/* The device's state when it was sampled, which can be newer than its inventory's. */
ACCEL_API enum accel_state accel_sample_get_state(const struct accel_sample *sample,
						  const struct accel_device *device);

/* The value in the field's unit, or NaN. */
ACCEL_API double accel_sample_get_value(const struct accel_sample *sample,
					const struct accel_device *device, enum accel_field field);

/* The whole reading. Never NULL: what the query left out is unavailable. */
ACCEL_API const struct accel_reading *accel_sample_get_reading(const struct accel_sample *sample,
							       const struct accel_device *device,
							       enum accel_field field);

/*
 * A reading can have parts, such as one for each engine; see accel_field_get_index_name(). All
 * parts come from the source that gave the device's reading. The count is 0 if that source gives
 * none. The reading is NULL past the end.
 */
ACCEL_API size_t accel_sample_get_indexed_count(const struct accel_sample *sample,
						const struct accel_device *device,
						enum accel_field field);
ACCEL_API const struct accel_reading *
accel_sample_get_indexed_reading(const struct accel_sample *sample,
				 const struct accel_device *device, enum accel_field field,
				 size_t index);

/* A part's name, such as "compute0", which is unique in its reading. NULL for a whole reading. */
ACCEL_API const char *accel_reading_get_label(const struct accel_reading *reading);

ACCEL_API enum accel_status accel_reading_get_status(const struct accel_reading *reading);

/* The value in the field's unit; NaN unless the reading is fresh or stale. */
ACCEL_API double accel_reading_get_value(const struct accel_reading *reading);

/* Who gave the value or the status, such as "kernel" or "nvml"; NULL if nobody did. */
ACCEL_API const char *accel_reading_get_source(const struct accel_reading *reading);

/* The age of a stale value in seconds; 0 for a fresh one; otherwise NaN. */
ACCEL_API double accel_reading_get_age(const struct accel_reading *reading);

enum accel_source_state {
	ACCEL_SOURCE_OK,
	ACCEL_SOURCE_SKIPPED, /* it was not needed, not chosen or not installed */
	ACCEL_SOURCE_FAILED,
	ACCEL_SOURCE_HUNG, /* as a whole, or for some device */
	ACCEL_SOURCE_SLOW, /* time ran out while it still answered */
};

/* The status of each source in this sample, whether or not it ran. NULL past the end. */
ACCEL_API const struct accel_source *accel_sample_get_source(const struct accel_sample *sample,
							     size_t index);
ACCEL_API const char *accel_source_state_name(enum accel_source_state state);
ACCEL_API const char *accel_source_get_name(const struct accel_source *source);
ACCEL_API enum accel_source_state accel_source_get_state(const struct accel_source *source);

/* A few words on why it is not ok, or NULL. */
ACCEL_API const char *accel_source_get_reason(const struct accel_source *source);

/* How long it took to start and describe its devices, and for this reading; NaN if it did not. */
ACCEL_API double accel_source_get_start_seconds(const struct accel_source *source);
ACCEL_API double accel_source_get_reading_seconds(const struct accel_source *source);

#endif
