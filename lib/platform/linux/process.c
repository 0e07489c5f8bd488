/* SPDX-License-Identifier: MIT */
#include "platform/process.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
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

/* Numbered as in proc(5), and counted from the end of the name, which may hold spaces. */
enum stat_field {
	STAT_STATE = 3,
	STAT_FLAGS = 9,
	STAT_THREADS = 20,
	STAT_START = 22,
	STAT_PENDING = 31,
};

#define FLAG_EXITING 4

static const char *field_of(const char *stat, enum stat_field field)
{
	const char *at = strrchr(stat, ')');

	for (enum stat_field next = STAT_STATE; at && next <= field; next++)
		at = strchr(at + 1, ' ');
	return at ? at + 1 : "";
}

static uint64_t number_of(const char *stat, enum stat_field field)
{
	return strtoull(field_of(stat, field), NULL, 10);
}

/* An orphan stays a zombie where nobody reaps it, and a zombie can have a thread in a driver. */
struct process_life process_get_life(long pid)
{
	file_handle file = file_open(NO_HANDLE, strfmt("/proc/%ld/stat", pid).text, OPEN_READ);
	char stat[1024];
	ptrdiff_t length = file < 0 ? -1 : file_read_at(file, stat, sizeof(stat) - 1, 0);

	file_close(file);
	if (length <= 0)
		return (struct process_life){ 0 };
	stat[length] = '\0';

	bool is_zombie = *field_of(stat, STAT_STATE) == 'Z';

	if (is_zombie && number_of(stat, STAT_THREADS) <= 1)
		return (struct process_life){ 0 };

	struct process_life life = {
		.start = number_of(stat, STAT_START) + 1,
		.is_ending = is_zombie || (number_of(stat, STAT_FLAGS) & FLAG_EXITING) ||
			     (number_of(stat, STAT_PENDING) >> (SIGKILL - 1) & 1),
	};

	const char *name = strchr(stat, '('), *end = strrchr(stat, ')');

	if (name && end > name)
		snprintf(life.name, sizeof(life.name), "%.*s", (int)(end - name - 1), name + 1);
	return life;
}

bool process_still_runs(long pid, const char *name)
{
	struct process_life life = process_get_life(pid);

	return life.start && (!name || text_equal(life.name, name));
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
