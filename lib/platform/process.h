/* SPDX-License-Identifier: MIT */
/* This process, and other processes of the machine that we run on. */
#pragma once

#include "util/cpuset.h"

long process_id(void);

/* The CPUs that this process may use, and those that another may. */
int process_get_cpus(struct cpuset *cpus);
int process_set_cpus(int pid, const struct cpuset *cpus);

/* How long all its threads have run, or 0 if that is unknown. */
uint64_t process_cpu_time(int pid);

struct process_life {
	uint64_t start; /* in any unit; 0 if no thread of the process can run again */
	bool is_ending; /* it has exited or been killed, and the kernel still holds a thread */
	char name[16];
};

struct process_life process_get_life(long pid);

/* Waits until no thread of the process can run again, or until the deadline. */
void process_await_end(long pid, uint64_t deadline);

/* Whether a thread of the process can still run. It must also bear the name, unless that is NULL.
 */
bool process_still_runs(long pid, const char *name);

/* How many files this process may have open, or 0 if that is unknown. */
uint64_t process_max_open_files(void);
