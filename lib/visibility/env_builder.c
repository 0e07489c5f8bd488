/* SPDX-License-Identifier: MIT */
#include "visibility/env_builder.h"

#include <stdio.h>
#include <string.h>

#include "core/core.h"

void env_builder_set(struct env_builder *builder, enum variable variable, const char *value)
{
	struct setting *setting = &builder->environment->settings[variable];

	setting->action = value ? SETTING_SET : SETTING_UNSET;
	if (value)
		buffer_append(&setting->value, value, strlen(value));
}

bool env_builder_is_set(const struct env_builder *builder, enum variable variable)
{
	return builder->environment->settings[variable].action == SETTING_SET;
}

void env_builder_append(struct env_builder *builder, enum variable variable, const char *entry)
{
	struct setting *setting = &builder->environment->settings[variable];

	setting->action = SETTING_SET;
	buffer_printf(&setting->value, "%s%s", setting->value.size ? "," : "", entry);
}

void env_builder_append_number(struct env_builder *builder, enum variable variable, size_t number)
{
	char entry[ENTRY_SIZE];

	snprintf(entry, sizeof(entry), "%zu", number);
	env_builder_append(builder, variable, entry);
}

bool env_builder_has(const struct env_builder *builder, size_t candidate)
{
	for (size_t i = 0; i < builder->count; i++)
		if (builder->chosen[i] == candidate)
			return true;
	return false;
}

int env_builder_reject(const struct env_builder *builder, const struct accel_device *device,
		       const char *why)
{
	struct error_device place = error_device_of(device);
	char message[2 * REASON_SIZE];

	snprintf(message, sizeof(message), "cannot be used with %s: %s",
		 builder->view.runtime->title, why);
	return error_set_from(builder->error,
			      &(struct problem){ .code = ACCEL_ERROR_NO_MATCH,
						 .native_code = NO_NATIVE_CODE,
						 .operation = "environment",
						 .message = message },
			      NULL, &place);
}
