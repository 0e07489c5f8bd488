/* SPDX-License-Identifier: MIT */
/* The visibility variables, as lines for a POSIX shell. */
#include <accelctl/visibility.h>
#include <string.h>

#include "export/format.h"
#include "util/text.h"
#include "visibility/runtime.h"

static void write_word(struct buffer *out, const char *word)
{
	if (*word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
					"0123456789/.,:_-")]) {
		buffer_printf(out, "%s", word);
		return;
	}
	buffer_printf(out, "'");
	for (; *word; word++)
		if (*word == '\'')
			buffer_printf(out, "'\\''");
		else
			buffer_append(out, word, 1);
	buffer_printf(out, "'");
}

/* Each is tried alone, so that a display card that no runtime can use does not fail the rest. */
static struct strbuf find_reject_reason(struct export_state *state,
					const struct accel_device *device)
{
	struct accel_selection *alone = selection_new(device->inventory);
	struct accel_error *error = NULL;
	struct strbuf reason = { .text = "" };

	if (alone) {
		selection_add(alone, device);
		accel_environment_free(accel_environment_for(state->context, alone, &error));
	}
	if (!alone || (error && accel_error_get_code(error) == ACCEL_ERROR_MEMORY)) {
		state->out_of_memory = true;
	} else if (error) {
		reason = strfmt("%s", strip_device_prefix(device, accel_error_get_message(error)));
	}
	accel_error_free(error);
	accel_selection_free(alone);
	return reason;
}

static void note_if_no_variable(struct export_state *state, const struct accel_device *device)
{
	for (enum accel_runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
		if (runtime_get(runtime)->owns(device))
			return;
	lines_printf(&state->notes, "no known variable shows or hides device %zu (%s)",
		     device->index, device->key);
}

static int write_env(struct export_state *state, struct accel_error **error)
{
	struct accel_environment *environment =
		accel_environment_for(state->context, state->chosen, error);
	struct buffer *out = &state->text;
	const char *name;

	if (!environment)
		return -1;
	for (size_t i = 0; (name = accel_environment_get_name(environment, i)); i++) {
		const char *value = accel_environment_get_value(environment, i);

		buffer_printf(out, value ? "export %s=" : "unset %s", name);
		if (value)
			write_word(out, value);
		buffer_printf(out, "\n");
	}
	accel_environment_free(environment);
	for (size_t i = 0; i < state->chosen->count; i++)
		note_if_no_variable(state, device_whole(state->chosen->devices[i]));

	/* It comes last, or it would swallow every line that an unquoted $(...) joins to it. */
	if (state->chosen->inventory->simulated)
		buffer_printf(out, SIMULATION_COMMENT);
	return 0;
}

const struct export_format env_format = { .name = "env",
					  .needs_access = true,
					  .reject = find_reject_reason,
					  .write_unlocked = write_env };
