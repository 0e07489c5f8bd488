/* SPDX-License-Identifier: MIT */
#include "capture/output.h"

#include <string.h>

int output_init(struct capture_output *output, const char *path, bool masked,
		struct accel_error **error)
{
	*output = (struct capture_output){ .path = strdup(path),
					   .masked = masked,
					   .file = NO_HANDLE };
	return output->path ? 0 : error_set_no_memory(error);
}

static int write_text(struct capture_output *output, struct value text, size_t *written)
{
	if (output->file >= 0)
		return local_file_append(output->file, text.bytes, text.size, written);

	file_handle file = local_file_begin(output->path, text.bytes, text.size);

	if (file < 0)
		return file;
	output->file = file;
	output->has_file = true;
	return 0;
}

static int end_file(struct capture_output *output)
{
	int result = output->file >= 0 ? local_file_end(output->file) : 0;

	output->file = NO_HANDLE;
	output->has_ended = true;
	return result;
}

static int fail_to_write(const struct capture_output *output, int result,
			 struct accel_error **error)
{
	return error_set_errno(error, -result, "write", "cannot write '%s'", output->path);
}

static int write_reply(struct capture_output *output, struct capture_entry *reply,
		       enum capture_ending ending, struct accel_error **error)
{
	struct value text = values_take(&reply->values), state = values_take(&reply->values);
	struct buffer next_state = { 0 };

	if (reply->result)
		return error_set(error, ACCEL_ERROR_BAD_DATA, "cannot make the capture: %s",
				 text.bytes);
	buffer_append(&next_state, state.bytes, state.size);
	if (next_state.failed)
		return error_set_no_memory(error);
	buffer_release(&output->state);
	output->state = next_state;

	size_t written = 0;
	int result = write_text(output, text, &written);

	/* A reading opens without its last newline. */
	if (!result || written + 1 == text.size)
		output->readings = values_take(&reply->values).number;
	if (result) {
		end_file(output);
		return fail_to_write(output, result, error);
	}
	output->is_full = values_take(&reply->values).number;
	if (output->is_full || ending != CAPTURE_GOES_ON)
		result = end_file(output);
	return result ? fail_to_write(output, result, error) : 0;
}

int output_write(struct capture_output *output, const struct accel_config *config,
		 const struct buffer *entries, enum capture_ending ending,
		 struct accel_error **error)
{
	const char *arguments[] = { "write", output->masked ? "mask" : "keep", NULL };
	struct helper_request request = config_helper_request(config, arguments, PARSE_TIMEOUT);
	struct buffer input = { 0 }, storage = { 0 };
	struct capture_entry reply;
	int result;

	values_put_number(&input, ending);
	values_put_bytes(&input, VALUE_BYTES, output->state.data, output->state.size);
	values_put_bytes(&input, VALUE_BYTES, entries->data, entries->size);
	request.input = values_in(&input);
	if (input.failed || entries->failed)
		result = error_set_no_memory(error);
	else if (helper_run(&request, &storage, &reply, error))
		result = -1;
	else
		result = write_reply(output, &reply, ending, error);
	buffer_release(&input);
	buffer_release(&storage);
	return result;
}

void output_release(struct capture_output *output)
{
	if (output->path)
		file_close(output->file);
	free(output->path);
	buffer_release(&output->state);
}
