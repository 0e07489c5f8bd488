/* SPDX-License-Identifier: MIT */
/*
 * A difficult program that embeds the library while a fake misbehaves: it may ignore SIGCHLD, it
 * has threads, and it forks. Exits 0 if no child and no descriptor is left; the sanitizers look for
 * memory. Usage: fault_host SOURCES reaps|ignores|vanishes
 */
#include <accelctl/accelctl.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "descriptors.h"

#define THREADS 3

static void *sample_some(void *context)
{
	for (int i = 0; i < 3; i++) {
		struct accel_sample *sample = accel_sample(context, NULL, NULL);
		bool whole = sample && accel_inventory_get_device_count(
					       accel_sample_get_inventory(sample)) >= 8;

		accel_sample_free(sample);
		if (!whole)
			return NULL;
	}
	return context;
}

static bool use_from_threads(struct accel_context *context)
{
	pthread_t threads[THREADS];
	bool well = true;

	for (size_t i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, sample_some, context);
	for (size_t i = 0; i < THREADS; i++) {
		void *result;

		pthread_join(threads[i], &result);
		well &= result != NULL;
	}
	return well;
}

/* It keeps copies of all our descriptors until its standard input ends. */
static pid_t fork_idle_child(int input)
{
	pid_t child = fork();
	char byte;

	if (!child) {
		close(STDOUT_FILENO);
		_exit(read(input, &byte, 1) < 0);
	}
	return child;
}

int main(int argc, char **argv)
{
	struct accel_config *config = accel_config_new();
	int before = count_descriptors(), hold[2];

	if (argc != 3 || accel_config_set_sources(config, argv[1], NULL) || pipe(hold))
		return 2;
	signal(SIGCHLD, strcmp(argv[2], "ignores") ? SIG_DFL : SIG_IGN);
	accel_config_set_timeout(config, 0.5, NULL);
	accel_config_set_isolation(config, ACCEL_ISOLATE_ALL, NULL);

	struct accel_context *context = accel_open(config, NULL);
	bool well = context && use_from_threads(context), vanishes = !strcmp(argv[2], "vanishes");
	pid_t idle_child = fork_idle_child(vanishes ? STDIN_FILENO : hold[0]);

	if (vanishes)
		_exit(!well);
	accel_close(context);
	accel_config_free(config);
	well &= write(hold[1], "", 1) == 1;
	waitpid(idle_child, NULL, 0);
	close(hold[0]);
	close(hold[1]);

	/* On a busy machine a killed worker can take longer to die than accel_close() waits. */
	siginfo_t child;

	for (int i = 0; i < 1000 && !waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT); i++)
		usleep(10000);
	if (!well || waitpid(-1, NULL, WNOHANG) != -1 || errno != ECHILD)
		return 3;
	return count_descriptors() == before ? 0 : 4;
}
