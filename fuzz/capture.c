/* SPDX-License-Identifier: MIT */
/* A capture is read, replayed through every source and planner, and captured again with masks. */
#include <accelctl/accelctl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "helper.h"
#include "host/host.h"
#include "platform/platform.h"

/* In place of the library's, so that the helper's code runs in the fuzzed process. */
int helper_run(const struct helper_request *request, struct buffer *storage,
	       struct capture_entry *answer, struct accel_error **error)
{
	const char *name = request->arguments[0];
	struct parse_error parse_error = { 0 };
	bool ok;

	(void)error;
	if (!strcmp(name, "read"))
		ok = handle_read(request->input, "capture", "", storage, &parse_error);
	else if (!strcmp(name, "parse"))
		ok = handle_parse(request->input, storage, &parse_error);
	else if (!strcmp(name, "write"))
		ok = handle_write(request->input, true, storage, &parse_error);
	else
		abort(); /* nothing in a capture may start a program */
	*answer = (struct capture_entry){ .key = "",
					  .result = ok ? 0 : -1,
					  .values = values_in(storage) };
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int file = memfd_create("capture", 0);
	struct accel_config *config = check_alloc(accel_config_new());

	if (!write_fully(file, data, size) ||
	    accel_config_set_machine(config, path_of("/proc/self/fd/%d", file).text, NULL))
		abort();

	struct accel_capture *capture = accel_capture_begin(config, NULL);

	for (int reading = 0; capture && reading < 3; reading++)
		accel_sample_free(accel_capture_read(capture, NULL));
	if (capture && accel_capture_save(capture, "/dev/null", true, NULL) < 0)
		abort();
	accel_capture_free(capture);
	accel_config_free(config);
	close(file);
	return 0;
}
