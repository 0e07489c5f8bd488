/* SPDX-License-Identifier: MIT */
#include "job/jobmon.h"

#include <inttypes.h>

#include "host/program.h"
#include "host/state_dir.h"
#include "platform/platform.h"
#include "tuning/tuning.h"
#include "util/countdown.h"
#include "util/text.h"

#define JOBMON_NAME "accelctl-jobmon"
#define READY_TIMEOUT (10 * SECOND)

static bool wait_until_ready(struct child *jobmon)
{
	struct countdown countdown = countdown_start(READY_TIMEOUT, clock_now());
	ptrdiff_t size;
	char ready;

	do {
		children_wait(&(struct child_watch){ .child = jobmon }, 1,
			      countdown_wake_at(&countdown));
		size = child_receive(jobmon, &ready, 1);
	} while (!size && !countdown_is_over(&countdown, clock_now()));
	return size == 1;
}

int jobmon_start(struct child *jobmon, const struct accel_context *context, const char *mode,
		 const char *subject, int pid, struct accel_error **error)
{
	const struct accel_config *config = context_config(context);
	struct path program;
	struct strbuf process = strfmt("%d", pid), sources = config_list_sources(config);
	struct strbuf timeouts =
		strfmt("%" PRIu64 ",%" PRIu64, config->reading_timeout, config->start_timeout);

	if (!program_find_beside(config->worker, JOBMON_NAME, &program) &&
	    !program_find(JOBMON_NAME, &program))
		return error_set(error, ACCEL_ERROR_WORKER, "cannot find %s; install it",
				 program.text);

	const char *arguments[JOBMON_ARGUMENTS + 1] = {
		[0] = program.text,
		[JOBMON_RELEASE] = (PROTOCOL_VERSION),
		[JOBMON_MODE] = mode,
		[JOBMON_SUBJECT] = subject,
		[JOBMON_PID] = process.text,
		[JOBMON_MACHINE] = config->machine ? config->machine : "",
		[JOBMON_WORKER] = config->worker ? config->worker : "",
		[JOBMON_KERNEL_LOG] = context_named_log(context),
		[JOBMON_SOURCES] = sources.text,
		[JOBMON_TIMEOUTS] = timeouts.text,
	};
	int result = child_spawn(
		jobmon, &(struct child_options){ .kind = CHILD_DETACHED, .arguments = arguments });

	if (result)
		return error_set(error, ACCEL_ERROR_WORKER, "cannot start %s: %s", program.text,
				 errno_text(-result).text);
	if (wait_until_ready(jobmon))
		return 0;
	child_kill(jobmon);
	child_reap_async(jobmon);
	return error_set(error, ACCEL_ERROR_WORKER,
			 "%s did not start; does it belong to accelctl " ACCELCTL_VERSION "?",
			 program.text);
}

struct accel_context *jobmon_open(char **arguments)
{
	struct accel_config config = {
		.machine = *arguments[JOBMON_MACHINE] ? arguments[JOBMON_MACHINE] : NULL,
		.worker = *arguments[JOBMON_WORKER] ? arguments[JOBMON_WORKER] : NULL,
		.kernel_log = *arguments[JOBMON_KERNEL_LOG] ? arguments[JOBMON_KERNEL_LOG] : NULL,
		.skips_health = text_equal(arguments[JOBMON_MODE], "guard"),
		.isolation = ACCEL_ISOLATE_ALL
	};
	const char *timeouts = arguments[JOBMON_TIMEOUTS];

	if (!text_scan_u64(&timeouts, 10, &config.reading_timeout) ||
	    !text_to_u64(text_after(timeouts, ","), 10, &config.start_timeout) ||
	    accel_config_set_sources(&config, arguments[JOBMON_SOURCES], NULL))
		return NULL;
	return accel_open(&config, NULL);
}

int jobmon_restore(struct accel_context *context, const char *owner, struct accel_error **error)
{
	int result = tuning_restore_owner(context, owner, error);
	struct state_dir owners;

	/* Whatever is left in the journal then has no live owner, so the next run restores it. */
	if (!state_dir_open(&owners, "owners", false, NULL))
		state_remove(&owners, owner);
	state_dir_close(&owners);
	return result;
}
