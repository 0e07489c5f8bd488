/* SPDX-License-Identifier: MIT */
/* accelctl-jobmon outlives the library's caller; job/jobmon.h says what for. */
#include "job/jobmon.h"

#include <stdio.h>

#include "job/scheduled.h"
#include "platform/standalone.h"
#include "util/text.h"

#define EXIT_USAGE 2

/*
 * The locks lie unread in the channel, which holds them until we exit. A caller that finishes its
 * job kills us, so if the channel closes, the caller has died.
 */
static int guard(char **arguments)
{
	int pid = text_numbered(arguments[JOBMON_PID], "");
	struct process_watch process = process_watch_open(pid);

	write_fully(parent_channel(), "", 1);
	parent_wait_for_close();
	if (pid > 0)
		process_watch_wait(&process);
	if (!*arguments[JOBMON_SUBJECT])
		return 0;

	struct accel_context *context = jobmon_open(arguments);
	int result = context ? jobmon_restore(context, arguments[JOBMON_SUBJECT], NULL) : -1;

	accel_close(context);
	return result;
}

int main(int argc, char **argv)
{
	if (argc != JOBMON_ARGUMENTS || !text_equal(argv[JOBMON_RELEASE], PROTOCOL_VERSION) ||
	    !parent_claim_channel()) {
		fprintf(stderr,
			"accelctl-jobmon is started by libaccelctl of the same release. Do not run it yourself.\n");
		return EXIT_USAGE;
	}
	parent_close_inherited(0);
	process_ignore_broken_pipes();
	if (!text_equal(argv[JOBMON_MODE], "guard"))
		return scheduled_job_sample(argv, parent_channel()) ? EXIT_FAILURE : EXIT_SUCCESS;

	/*
	 * A scheduler that cancels a job signals all its processes, and that is when we are needed.
	 */
	process_ignore_stop_requests();
	return guard(argv) ? EXIT_FAILURE : EXIT_SUCCESS;
}
