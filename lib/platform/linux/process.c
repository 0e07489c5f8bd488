/* SPDX-License-Identifier: MIT */
#include "host/process.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <time.h>

#define SETS (MAX_CPUS / CPU_SETSIZE)

int process_get_cpus(struct cpuset *cpus)
{
	cpu_set_t theirs[SETS] = { 0 };

	if (sched_getaffinity(0, sizeof(theirs), theirs))
		return -errno;
	memset(cpus, 0, sizeof(*cpus));
	for (size_t cpu = 0, left = (size_t)CPU_COUNT_S(sizeof(theirs), theirs); left; cpu++) {
		if (CPU_ISSET_S(cpu, sizeof(theirs), theirs)) {
			cpuset_add(cpus, cpu);
			left--;
		}
	}
	return 0;
}

int process_set_cpus(int pid, const struct cpuset *cpus)
{
	cpu_set_t theirs[SETS] = { 0 };

	for (size_t cpu = 0; cpu < MAX_CPUS; cpu++)
		if (cpuset_has(cpus, cpu))
			CPU_SET_S(cpu, sizeof(theirs), theirs);
	return sched_setaffinity(pid, sizeof(theirs), theirs) ? -errno : 0;
}

uint64_t process_cpu_time(int pid)
{
	struct timespec spent;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &spent))
		return 0;
	return (uint64_t)spent.tv_sec * SECOND + (uint64_t)spent.tv_nsec;
}
