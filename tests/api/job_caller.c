/* SPDX-License-Identifier: MIT */
/*
 * A program that outlives its job. It says "started", and at a line of input frees the job and
 * closes the context, says "closed", and waits for the end of its input. A child that it has forked
 * frees them before all that.
 */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <accelctl/accelctl.h>

static void say_and_wait(const char *text)
{
	puts(text);
	fflush(stdout);
	getchar();
}

int main(void)
{
	struct accel_config *config = accel_config_new();

	accel_config_set_sources(config, "kernel,nvml", NULL);

	struct accel_context *context = accel_open(config, NULL);
	struct accel_request *request = accel_request_new(1);
	struct accel_job *job = context ? accel_job_reserve(context, request, 0, NULL) : NULL;
	struct accel_tuning *tuning =
		job ? accel_tuning_plan(context, accel_job_get_selection(job), "low", 0, NULL)
		    : NULL;

	if (!tuning || accel_job_start(job, tuning, getpid(), false, NULL))
		return 1;
	accel_tuning_free(tuning);
	accel_request_free(request);
	accel_config_free(config);

	pid_t child = fork();

	if (!child) {
		accel_job_free(job);
		accel_close(context);
		_exit(0);
	}
	waitpid(child, NULL, 0);
	say_and_wait("started");
	accel_job_free(job);
	accel_close(context);
	say_and_wait("closed");
	return 0;
}
