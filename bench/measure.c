/* SPDX-License-Identifier: MIT */
/*
 * Runs a command and prints its wall and CPU time in milliseconds and its peak memory in KiB. CPU
 * time includes all its descendants. A small parent keeps its own size out of the peak.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct cost {
	double cpu_ms;
	long peak_kib;
};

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

/* Not getrusage(), which counts the children of a shell that has exec'd us. */
static bool reap(pid_t pid, int *status, struct cost *cost)
{
	struct rusage usage;

	if (wait4(pid, status, 0, &usage) < 0)
		return false;
	cost->cpu_ms += ms_of(usage.ru_utime) + ms_of(usage.ru_stime);
	if (usage.ru_maxrss > cost->peak_kib)
		cost->peak_kib = usage.ru_maxrss;
	return true;
}

int main(int argc, char **argv)
{
	int quiet = open("/dev/null", O_WRONLY), status;
	struct cost cost = { 0 };
	double start = now_ms();
	pid_t child = argc > 1 && !prctl(PR_SET_CHILD_SUBREAPER, 1) ? fork() : -1;

	if (!child) {
		dup2(quiet, STDOUT_FILENO);
		execvp(argv[1], argv + 1);
		_exit(127);
	}
	if (child < 0 || !reap(child, &status, &cost) || status)
		return 1;

	double wall = now_ms() - start;

	while (reap(-1, NULL, &cost))
		continue;
	printf("%f %f %ld\n", wall, cost.cpu_ms, cost.peak_kib);
	return 0;
}
