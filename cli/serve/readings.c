/* SPDX-License-Identifier: MIT */
/* A family for each field. Its name follows from the field's, with the unit made a base unit. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "metrics.h"

struct conversion {
	const char *from, *to; /* the ends of the two names */
	double factor;
};

static struct conversion conversion_for(enum accel_field field)
{
	switch (accel_field_get_unit(field)) {
	case ACCEL_UNIT_PERCENT:
		return (struct conversion){ .from = "_percent", .to = "_ratio", .factor = 0.01 };
	case ACCEL_UNIT_MHZ:
		return (struct conversion){ .from = "_mhz", .to = "_hertz", .factor = 1e6 };
	default:
		return (struct conversion){ .from = "", .to = "", .factor = 1 };
	}
}

/* The fields' own descriptions mention percentages and sets. */
static const char *help_for(enum accel_field field)
{
	if (field == ACCEL_FIELD_THROTTLE_REASONS)
		return "Whether the clock is throttled for this reason";
	if (field == ACCEL_FIELD_FAN_PERCENT)
		return "Fan speed as a share of its maximum; NVIDIA's can exceed 1";
	return accel_field_get_description(field);
}

static void write_reasons(struct exposition *out, const struct accel_device *target,
			  unsigned reasons)
{
	for (enum accel_throttle reason = 1; accel_throttle_name(reason); reason <<= 1)
		series(out, LABELS(TARGET_LABELS(target), "reason", accel_throttle_name(reason)),
		       !!(reasons & reason));
}

static void write_field(struct exposition *out, const struct collection *collection,
			enum accel_field field, const char *prefix,
			const struct accel_device **targets)
{
	struct conversion conversion = conversion_for(field);
	const char *stem = accel_field_name(field);
	char *name =
		text_format("%s%.*s%s%s", prefix, (int)(strlen(stem) - strlen(conversion.from)),
			    stem, conversion.to, accel_field_is_total(field) ? "_total" : "");

	family(out, name, help_for(field));
	for (; *targets; targets++) {
		double value = fresh_value(collection, *targets, field);

		if (field == ACCEL_FIELD_THROTTLE_REASONS && !isnan(value))
			write_reasons(out, *targets, (unsigned)value);
		else
			series(out, LABELS(TARGET_LABELS(*targets)), value * conversion.factor);
	}
	free(name);
}

/* Partitions have families of their own, so that a sum over devices counts nothing twice. */
void write_readings(struct exposition *out, const struct collection *collection)
{
	for (size_t i = 0; i < collection->fields->count; i++) {
		enum accel_field field = collection->fields->items[i].field;

		write_field(out, collection, field, "accel_", collection->devices);
		write_field(out, collection, field, "accel_partition_", collection->partitions);
	}
}
