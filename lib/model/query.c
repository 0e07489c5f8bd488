/* SPDX-License-Identifier: MIT */
#include "model/query.h"

#include <string.h>

#include "model/device.h"

const struct accel_query query_of_everything = { .all_fields = true };

struct accel_query *accel_query_new(void)
{
	return calloc(1, sizeof(struct accel_query));
}

void accel_query_free(struct accel_query *query)
{
	if (!query)
		return;
	for (size_t i = 0; i < query->device_count; i++)
		free(query->device_keys[i]);
	free(query->device_keys);
	free(query);
}

int accel_query_add_field(struct accel_query *query, enum accel_field field,
			  struct accel_error **error)
{
	if (!accel_field_name(field))
		return error_set(error, ACCEL_ERROR_INVALID, "there is no field number %d",
				 (int)field);
	field_set_add(&query->fields, field);
	return 0;
}

int accel_query_add_device(struct accel_query *query, const struct accel_device *device,
			   struct accel_error **error)
{
	char **keys = array_make_room(query->device_keys, query->device_count, sizeof(*keys));

	if (!keys)
		return error_set_no_memory(error);
	query->device_keys = keys;
	keys[query->device_count] = strdup(device_whole(device)->key);
	if (!keys[query->device_count])
		return error_set_no_memory(error);
	query->device_count++;
	return 0;
}

bool query_wants_device(const struct accel_query *query, const struct accel_device *device)
{
	if (!query || !query->device_count)
		return true;
	for (size_t i = 0; i < query->device_count; i++)
		if (!strcmp(query->device_keys[i], device->key))
			return true;
	return false;
}
