/* SPDX-License-Identifier: MIT */
#include "job/keeper.h"

#include <inttypes.h>

#include "host/program.h"
#include "host/state_dir.h"
#include "host/system.h"
#include "job/tuning.h"
#include "model/text.h"

#define KEEPER_NAME "accelctl-keeper"
#define STARTS_WITHIN (10 * SECOND)

static bool says_it_is_ready(struct child *keeper)
{
	uint64_t deadline = clock_now() + STARTS_WITHIN;
	ssize_t size;
	char ready;

	do {
		children_wait(&(struct child_watch){ keeper, false }, 1, deadline);
		size = child_receive(keeper, &ready, 1);
	} while (!size && clock_now() < deadline);
	return size == 1;
}

int keeper_start(struct child *keeper, const struct accel_context *context, const char *duty,
		 const char *subject, int pid, struct accel_error **error)
{
	const struct accel_config *config = context->config;
	struct path program;
	struct phrase process = phrase_of("%d", pid), sources = config_list_sources(config);
	struct phrase timeouts =
		phrase_of("%" PRIu64 ",%" PRIu64, config->reading_timeout, config->start_timeout);

	if (!program_find_beside(config->worker, KEEPER_NAME, &program) &&
	    !program_find(KEEPER_NAME, &program))
		return error_set(error, ACCEL_ERROR_WORKER, "cannot find %s; install it",
				 program.text);

	const char *arguments[KEEPER_ARGUMENTS + 1] = {
		program.text,
		[KEEPER_RELEASE] = (WIRE_GREETING),
		[KEEPER_DUTY] = duty,
		[KEEPER_SUBJECT] = subject,
		[KEEPER_PID] = process.text,
		[KEEPER_MACHINE] = config->machine ? config->machine : "",
		[KEEPER_WORKER] = config->worker ? config->worker : "",
		[KEEPER_SOURCES] = sources.text,
		[KEEPER_TIMEOUTS] = timeouts.text,
	};
	int result = child_start_detached(keeper, arguments);

	if (result)
		return error_set(error, ACCEL_ERROR_WORKER, "cannot start %s: %s", program.text,
				 errno_text(-result).text);
	if (says_it_is_ready(keeper))
		return 0;
	child_kill(keeper);
	child_abandon(keeper);
	return error_set(error, ACCEL_ERROR_WORKER,
			 "%s did not start; does it belong to accelctl " ACCELCTL_VERSION "?",
			 program.text);
}

struct accel_context *keeper_open(char **arguments)
{
	struct accel_config config = {
		.machine = *arguments[KEEPER_MACHINE] ? arguments[KEEPER_MACHINE] : NULL,
		.worker = *arguments[KEEPER_WORKER] ? arguments[KEEPER_WORKER] : NULL,
		.isolation = ACCEL_ISOLATE_ALL
	};
	const char *timeouts = arguments[KEEPER_TIMEOUTS];

	if (!text_scan_u64(&timeouts, 10, &config.reading_timeout) ||
	    !text_to_u64(text_after(timeouts, ","), 10, &config.start_timeout) ||
	    accel_config_set_sources(&config, arguments[KEEPER_SOURCES], NULL))
		return NULL;
	return accel_open(&config, NULL);
}

int keeper_restore(struct accel_context *context, const char *owner, struct accel_error **error)
{
	int result = tuning_restore_owner(context, owner, error);
	struct state_area owners;

	/* Whatever is left in the journal then has no live owner, so the next run takes it up. */
	if (!state_area_open(&owners, "owners", false, NULL))
		state_remove(&owners, owner);
	state_area_close(&owners);
	return result;
}
