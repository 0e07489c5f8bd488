/* SPDX-License-Identifier: MIT */
#include "platform/process.h"

#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/file.h"
#include "platform/linux/errors.h"
#include "platform/linux/timespec.h"
#include "platform/system.h"

#define SETS (MAX_CPUS / CPU_SETSIZE)

long process_id(void)
{
	return getpid();
}

int process_get_cpus(struct cpuset *cpus)
{
	cpu_set_t theirs[SETS] = { 0 };

	if (sched_getaffinity(0, sizeof(theirs), theirs))
		return last_error();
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
	return sched_setaffinity(pid, sizeof(theirs), theirs) ? last_error() : 0;
}

uint64_t process_cpu_time(int pid)
{
	struct timespec spent;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &spent))
		return 0;
	return nanoseconds_of(spent);
}

/* An orphan stays a zombie where nobody reaps it, and a zombie can have a thread in a driver. */
bool process_still_runs(long pid, const char *name)
{
	file_handle file = file_open(NO_HANDLE, strfmt("/proc/%ld/status", pid).text, OPEN_READ);
	char text[4096];

	if (file < 0)
		return false;

	ptrdiff_t length = file_read_at(file, text, sizeof(text) - 1, 0);

	file_close(file);
	if (length < 0)
		return false;
	text[length] = '\0';
	if (name && !text_after(text, strfmt("Name:\t%s\n", name).text))
		return false;
	return !strstr(text, "\nState:\tZ") || !strstr(text, "\nThreads:\t1\n");
}

void process_await_end(long pid, uint64_t deadline)
{
	while (process_still_runs(pid, NULL) && clock_now() < deadline)
		clock_sleep(2 * MILLISECOND);
}

uint64_t process_max_open_files(void)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_NOFILE, &limit) ? 0 : limit.rlim_cur;
}
