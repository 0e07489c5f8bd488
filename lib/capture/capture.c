/* SPDX-License-Identifier: MIT */
/* Making a capture: a context that records, and every read-only query made on it. */
#include <accelctl/capture.h>
#include <accelctl/process.h>

#include "capture/changes.h"
#include "capture/output.h"
#include "core/core.h"
#include "doctor/doctor.h"
#include "export/export.h"
#include "host/record.h"
#include "topology/topology.h"
#include "tuning/tuning.h"
#include "util/clean.h"

struct accel_capture {
	struct accel_context *context;
	uint64_t collected; /* how much of the recording is in the changes */
	struct changes changes;
	struct capture_output output;
};

/*
 * A task that has missed its deadline may add to the recording at any moment, and truncating could
 * lose that. Otherwise truncating is better, since it keeps the size within "ulimit -f".
 */
static void discard_collected(struct accel_capture *capture, file_handle recording, bool was_idle)
{
	if (was_idle && !file_truncate(recording, 0))
		capture->collected = 0;
	else
		append_file_discard(recording, capture->collected);
}

/* Moves what was recorded to the changes. */
static int collect(struct accel_capture *capture, struct accel_error **error)
{
	file_handle recording = host_recording_handle(context_host(capture->context));
	struct buffer bytes = { 0 };

	if (context_enter(capture->context, error))
		return -1;

	int result = append_file_read(recording, capture->collected, &bytes);

	if (!result) {
		struct value_reader rest = values_in(&bytes);

		changes_add(&capture->changes, &rest);
		capture->collected += bytes.size - rest.size;
		discard_collected(capture, recording, context_is_idle(capture->context));
	}
	context_leave(capture->context);
	buffer_release(&bytes);
	return result || capture->changes.entries.failed ? error_set_no_memory(error) : 0;
}

static struct accel_context *open_recorder(const struct accel_config *config,
					   struct accel_error **error)
{
	struct accel_config *ours = config_resolve(config);

	if (!ours) {
		error_set_no_memory(error);
		return NULL;
	}
	ours->records = true;
	ours->skips_health = false;

	struct accel_context *context = accel_open(ours, error);

	accel_config_free(ours);
	if (context)
		host_record_text(context_host(context), VALUE_BYTES, "sources",
				 config_list_sources(context_config(context)).text);
	return context;
}

struct accel_capture *accel_capture_begin(const struct accel_config *config,
					  struct accel_error **error)
{
	struct accel_capture *capture = calloc(1, sizeof(*capture));
	struct accel_inventory *inventory = NULL;

	if (capture)
		capture->context = open_recorder(config, error);
	else
		error_set_no_memory(error);
	if (capture && capture->context)
		inventory = accel_list(capture->context, error);
	if (!inventory || export_touch(capture->context, inventory, error) ||
	    tuning_record(capture->context, error) || collect(capture, error)) {
		accel_capture_free(capture);
		capture = NULL;
	}
	accel_inventory_free(inventory);
	return capture;
}

void accel_capture_free(struct accel_capture *capture)
{
	if (!capture)
		return;
	accel_close(capture->context);
	changes_release(&capture->changes);
	output_release(&capture->output);
	free(capture);
}

static struct accel_sample *read_everything(struct accel_capture *capture,
					    struct accel_error **error)
{
	struct accel_sample *sample = accel_sample(capture->context, &query_of_everything, error);
	struct accel_diagnosis *diagnosis =
		sample ? diagnose(capture->context, sample, error) : NULL;
	struct accel_topology *topology =
		diagnosis ? topology_read(capture->context, TOPOLOGY_PEER_ACCESS, error) : NULL;
	struct accel_processes *processes =
		topology ? accel_processes_read(capture->context, error) : NULL;

	accel_diagnosis_free(diagnosis);
	accel_topology_free(topology);
	if (!processes) {
		accel_sample_free(sample);
		return NULL;
	}
	accel_processes_free(processes);
	return sample;
}

int accel_capture_set_output(struct accel_capture *capture, const char *path, bool masked,
			     struct accel_error **error)
{
	if (capture->output.path)
		return error_set(error, ACCEL_ERROR_INVALID, "the capture already has an output");
	return output_init(&capture->output, path, masked, error);
}

/* If the helper fails, the changes wait for the next try. */
static int write_changes(struct accel_capture *capture, enum capture_ending ending,
			 struct accel_error **error)
{
	if (output_write(&capture->output, context_config(capture->context),
			 &capture->changes.entries, ending, error))
		return -1;
	buffer_release(&capture->changes.entries);
	return 0;
}

static int keep_reading(struct accel_capture *capture, struct accel_error **error)
{
	if (collect(capture, error))
		return -1;
	if (!capture->output.path)
		return 0;
	if (write_changes(capture, CAPTURE_GOES_ON, error))
		return -1;
	if (capture->output.is_full)
		return error_set_errno(error, ERR_FBIG, "write",
				       "'%s' is at a capture's limit of %zu MiB or %d lines",
				       capture->output.path, MAX_SAVED_FILE_BYTES >> 20,
				       MAX_TEXT_LINES);
	return 0;
}

struct accel_sample *accel_capture_read(struct accel_capture *capture, struct accel_error **error)
{
	if (capture->output.has_ended) {
		error_set(error, ACCEL_ERROR_INVALID, "the capture's file has ended");
		return NULL;
	}

	struct accel_sample *sample = read_everything(capture, error);

	if (sample && keep_reading(capture, error)) {
		accel_sample_free(sample);
		return NULL;
	}
	return sample;
}

int64_t accel_capture_finish(struct accel_capture *capture, bool cut_short,
			     struct accel_error **error)
{
	const struct capture_output *output = &capture->output;

	if (!output->path)
		return error_set(error, ACCEL_ERROR_INVALID, "the capture has no output");
	if (!output->has_ended &&
	    write_changes(capture, cut_short ? CAPTURE_CUT_SHORT : CAPTURE_COMPLETE, error))
		return -1;
	if (!output->has_file)
		return error_set(error, ACCEL_ERROR_INVALID, "nothing was written to '%s'",
				 output->path);
	return output->readings;
}

int64_t accel_capture_save(struct accel_capture *capture, const char *path, bool masked,
			   struct accel_error **error)
{
	struct capture_output output;

	if (capture->output.path)
		return error_set(error, ACCEL_ERROR_INVALID,
				 "a capture that has an output keeps no readings to save");
	if (output_init(&output, path, masked, error))
		return -1;

	int result = output_write(&output, context_config(capture->context),
				  &capture->changes.entries, CAPTURE_COMPLETE, error);

	output_release(&output);
	return result ? -1 : output.readings;
}
