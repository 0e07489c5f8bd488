/* SPDX-License-Identifier: MIT */
/* Making a capture: a context that records, and every read-only query made on it. */
#include <accelctl/capture.h>
#include <accelctl/process.h>

#include "core/core.h"
#include "doctor/doctor.h"
#include "export/export.h"
#include "host/record.h"
#include "topology/topology.h"
#include "tuning/tuning.h"

struct accel_capture {
	struct accel_context *context;
};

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
	    tuning_record(capture->context, error)) {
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
	free(capture);
}

struct accel_sample *accel_capture_read(struct accel_capture *capture, struct accel_error **error)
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

static int64_t write_answer(const char *path, struct capture_entry *answer,
			    struct accel_error **error)
{
	struct value text = values_take(&answer->values);

	if (answer->result)
		return error_set(error, ACCEL_ERROR_BAD_DATA, "cannot make the capture: %s",
				 text.bytes);
	if (accel_replace_file(path, text.bytes, text.size, error))
		return -1;
	return values_take(&answer->values).number;
}

int64_t accel_capture_save(struct accel_capture *capture, const char *path, bool masked,
			   struct accel_error **error)
{
	const char *arguments[] = { "write", masked ? "mask" : "keep", NULL };
	struct helper_request request = config_helper_request(context_config(capture->context),
							      arguments, 10 * PARSE_TIMEOUT);
	struct buffer recording = { 0 }, storage = { 0 };
	struct capture_entry answer;
	int64_t result = host_get_recording(context_host(capture->context), &recording);

	request.input = values_in(&recording);
	if (result)
		result = error_set_no_memory(error);
	else if (helper_run(&request, &storage, &answer, error))
		result = -1;
	else
		result = write_answer(path, &answer, error);
	buffer_release(&recording);
	buffer_release(&storage);
	return result;
}
