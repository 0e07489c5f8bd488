/* SPDX-License-Identifier: MIT */
/*
 * Runs a command and prints its wall and CPU time in milliseconds and its peak memory in KiB. CPU
 * time includes all its descendants. A small parent keeps its own size out of the peak.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double ms_of(struct timeval time)
{
	return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv)
{
	int quiet = open("/dev/null", O_WRONLY), status;
	struct rusage usage;
	double start = now_ms();
	pid_t child = argc > 1 && !prctl(PR_SET_CHILD_SUBREAPER, 1) ? fork() : -1;

	if (!child) {
		dup2(quiet, STDOUT_FILENO);
		execvp(argv[1], argv + 1);
		_exit(127);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0 || status)
		return 1;

	double wall = now_ms() - start;

	while (wait(NULL) > 0)
		continue;
	getrusage(RUSAGE_CHILDREN, &usage);
	printf("%f %f %ld\n", wall, ms_of(usage.ru_utime) + ms_of(usage.ru_stime), usage.ru_maxrss);
	return 0;
}
