/* SPDX-License-Identifier: MIT */
#include "core/machine.h"

#include <inttypes.h>
#include <string.h>

#include "host/program.h"
#include "host/record.h"
#include "platform/platform.h"
#include "util/text.h"

#define DEMO_SUFFIX ".jsonl"

static int refuse(const char *path, int64_t line, int64_t number, const char *why,
		  struct accel_error **error)
{
	struct buffer message = { 0 };

	if (text_equal(path, "-"))
		buffer_printf(&message, "cannot describe the machine on standard input: ");
	else
		buffer_printf(&message, "cannot describe the machine at '%s': ", path);
	if (line > 0)
		buffer_printf(&message, "line %" PRId64 ": ", line);
	buffer_printf(&message, "%s", why);
	if (message.failed || number == ERR_NOMEM)
		error_set_no_memory(error);
	else
		error_set_from(error,
			       &(struct problem){ .code = ACCEL_ERROR_MACHINE,
						  .native_code = number,
						  .operation = "open",
						  .message = message.data },
			       NULL, NULL);
	buffer_release(&message);
	return -1;
}

static int refuse_for_errno(const char *path, int number, struct accel_error **error)
{
	struct strbuf why = strfmt("%s", errno_text(number).text);

	if (number == ERR_FBIG)
		why = strfmt("it is larger than the limit of %zu MiB", MAX_SAVED_FILE_BYTES >> 20);
	return refuse(path, 0, number, why.text, error);
}

static int refuse_demo(const char *machine, const char *directory, struct accel_error **error)
{
	struct buffer why = { 0 };
	struct name_list demos = { 0 };
	struct host *here;

	if (!host_open(NULL, &here)) {
		host_list(here, directory, "", &demos);
		host_close(here);
	}
	for (size_t i = 0; i < demos.count; i++) {
		const char *suffix = strstr(demos.names[i], DEMO_SUFFIX);

		if (suffix)
			buffer_printf(&why, "%sdemo:%.*s",
				      why.size ? ", " : "there is no such demo; choose from ",
				      (int)(suffix - demos.names[i]), demos.names[i]);
	}
	if (!why.size)
		buffer_printf(&why, "the demos are not installed in %s", directory);
	refuse(machine, 0, why.failed ? ERR_NOMEM : ERR_NOENT, why.failed ? "" : why.data, error);
	name_list_free(&demos);
	buffer_release(&why);
	return -1;
}

static int read_bytes(const char *machine, struct buffer *bytes, struct accel_error **error)
{
	const char *demo = text_after(machine, "demo:");
	struct path directory = { "" };

	if (demo && (!program_find_demos(&directory) || strchr(demo, '/')))
		return refuse_demo(machine, directory.text, error);

	int result = local_file_read(demo ? path_of("%s/%s" DEMO_SUFFIX, directory.text, demo).text
					  : machine,
				     MAX_SAVED_FILE_BYTES, bytes);

	if (demo && result == -ERR_NOENT)
		return refuse_demo(machine, directory.text, error);
	return result ? refuse_for_errno(machine, -result, error) : 0;
}

static int start_recording(struct accel_context *context, struct accel_error **error)
{
	int result = context->config->records ? host_start_recording(context->host) : 0;

	return result ? error_set_errno(error, -result, "record", "cannot start a recording") : 0;
}

static bool is_cut_short(struct host *replay)
{
	struct capture_entry found;

	return host_replay(replay, CUT_SHORT_KEY, &found) && found.key;
}

/* Unless others are asked for, a capture replays through the sources that it was made with. */
static int open_capture(struct accel_context *context, struct value entries,
			struct accel_error **error)
{
	struct accel_config *config = context->config;
	const char *sources = NULL;

	context->kind = ACCEL_MACHINE_CAPTURE;
	if (host_open_replay((struct value_reader){ .data = entries.bytes, .size = entries.size },
			     &context->host))
		return error_set_no_memory(error);
	context->is_cut_short = is_cut_short(context->host);
	if (!config_names_sources(config) && host_replay_text(context->host, "sources", &sources))
		accel_config_set_sources(config, sources, NULL);
	return start_recording(context, error);
}

/* A capture of a saved file may hold a kernel's log too. */
static int open_captured_log(struct accel_context *context, struct value entries,
			     struct accel_error **error)
{
	struct host *replay;

	if (!entries.size)
		return 0;
	if (host_open_replay((struct value_reader){ .data = entries.bytes, .size = entries.size },
			     &replay))
		return error_set_no_memory(error);
	context->is_cut_short = is_cut_short(replay);
	context->log = kernel_log_new(context->host, replay);
	context->reads_log = !context->config->skips_health;
	return context->log ? 0 : error_set_no_memory(error);
}

/* Nothing is known of such a machine but what the file says, so its host is an empty replay. */
static int open_saved(struct accel_context *context, struct value format, struct value_reader rest,
		      struct accel_error **error)
{
	struct value facts = values_take(&rest), text = values_take(&rest),
		     columns = values_take(&rest);
	struct buffer values = { 0 };

	context->kind = ACCEL_MACHINE_SAVED_FILE;
	buffer_append(&context->saved, facts.bytes, facts.size);
	if (context->saved.failed || host_open_replay((struct value_reader){ 0 }, &context->host))
		return error_set_no_memory(error);
	if (start_recording(context, error))
		return -1;
	if (host_is_recording(context->host)) {
		values_put_text(&values, format.bytes);
		values_put_text(&values, columns.bytes);
		values_put_text(&values, text.bytes);
		host_record(context->host, ENTRY_RESULT, "saved file", 0, &values);
	}
	return open_captured_log(context, values_take(&rest), error);
}

static int open_file(struct accel_context *context, struct accel_error **error)
{
	const struct accel_config *config = context->config;
	const char *arguments[] = { "read", config->format ? config->format : "",
				    config->columns ? config->columns : "", NULL };
	struct helper_request request = config_helper_request(config, arguments, PARSE_TIMEOUT);
	struct buffer bytes = { 0 }, storage = { 0 };
	struct capture_entry answer;
	int result = read_bytes(config->machine, &bytes, error);

	request.input = values_in(&bytes);
	if (!result)
		result = helper_run(&request, &storage, &answer, error);
	buffer_release(&bytes);
	if (!result) {
		struct value first = values_take(&answer.values);

		if (answer.result)
			result = refuse(config->machine, answer.result, NO_NATIVE_CODE, first.bytes,
					error);
		else if (text_equal(first.bytes, "capture"))
			result = open_capture(context, values_take(&answer.values), error);
		else
			result = open_saved(context, first, answer.values, error);
	}
	buffer_release(&storage);
	return result;
}

int machine_open(struct accel_context *context, struct accel_error **error)
{
	const char *machine = context->config->machine, *format = context->config->format;
	bool as_directory = text_equal(format, "directory");

	if (text_equal(machine, "-") && text_equal(context->config->kernel_log, "-"))
		return error_set(error, ACCEL_ERROR_INVALID,
				 "the machine and the kernel's log cannot both be standard input");
	if (machine &&
	    (text_equal(machine, "-") || text_after(machine, "demo:") || (format && !as_directory)))
		return open_file(context, error);
	if (!machine && (format || context->config->columns))
		return error_set(
			error, ACCEL_ERROR_INVALID,
			"a format or columns describe a saved file, and no machine was named");

	int result = host_open(machine, &context->host);

	if (result == -ERR_NOTDIR && !as_directory)
		return open_file(context, error);
	if (result)
		return machine ? refuse_for_errno(machine, -result, error)
			       : error_set_no_memory(error);
	if (machine && !context_system(context)->is_root(context->host))
		return refuse(machine, 0, ERR_NOENT, "it holds no sys/, proc/ or dev/", error);
	context->kind = machine ? ACCEL_MACHINE_DIRECTORY : ACCEL_MACHINE_LIVE;
	return start_recording(context, error);
}

int machine_open_log(struct accel_context *context, struct accel_error **error)
{
	const struct accel_config *config = context->config;

	if (!context->log)
		context->log = kernel_log_new(context->host, NULL);
	if (!context->log)
		return error_set_no_memory(error);
	if (!config->kernel_log || config->skips_health)
		return 0;
	context->reads_log = true;
	return kernel_log_use_file(context->log, config->kernel_log, error);
}
