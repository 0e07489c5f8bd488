/* SPDX-License-Identifier: MIT */
/* Who is using each device, and how much of it. */
#ifndef ACCELCTL_PROCESS_H
#define ACCELCTL_PROCESS_H

#include <accelctl/inventory.h>

struct accel_processes;

/* One process on one device or partition. */
struct accel_process;

/* The summed use of some of a list's processes. */
struct accel_usage;

/*
 * Finds the processes on the devices of the context's latest inventory, and lists the machine only
 * if there is none. It never sleeps and never wakes a device. Like an inventory, the result never
 * changes and outlives its context, and the devices passed below may be of any of its inventories.
 *
 * A repeated read is cheap. It sees a new process at once, and within five seconds a device that an
 * older one has opened. Rates cover the time since the last read. On a capture it is
 * accel_sample() that moves on to the next reading.
 */
ACCEL_API struct accel_processes *accel_processes_read(struct accel_context *context,
						       struct accel_error **error);
ACCEL_API void accel_processes_free(struct accel_processes *list);

ACCEL_API const struct accel_inventory *
accel_processes_get_inventory(const struct accel_processes *list);

/* In the order of device, partition and PID. NULL past the end. */
ACCEL_API const struct accel_process *accel_processes_get(const struct accel_processes *list,
							  size_t index);

/* Those of its inventory, then those met in looking for processes. NULL past the end. */
ACCEL_API const struct accel_error *accel_processes_get_problem(const struct accel_processes *list,
								size_t index);

/* Whether processes may be missing, as for want of privilege. */
ACCEL_API bool accel_processes_is_partial(const struct accel_processes *list);

/* Why some may be missing from a device, or with NULL from any. NULL if none can be. */
ACCEL_API const char *accel_processes_get_partial_reason(const struct accel_processes *list,
							 const struct accel_device *device);

/* Whether some utilisation awaits its second reading, so that another read would tell more. */
ACCEL_API bool accel_processes_has_seeded(const struct accel_processes *list);

/*
 * How many compute processes were found on a partition, or on a device and all its partitions.
 * It is -1 if none was found but one could be hidden.
 */
ACCEL_API int accel_processes_count_compute(const struct accel_processes *list,
					    const struct accel_device *device);

ACCEL_API int accel_process_get_pid(const struct accel_process *process);

/* A device or partition of the list's inventory. Never NULL. */
ACCEL_API const struct accel_device *accel_process_get_device(const struct accel_process *process);

/*
 * False if a driver gave a PID that cannot be shown to mean a process in /proc: it is of another
 * namespace, or has ended or been reused. Then all the texts below are NULL. It is also false
 * on a saved file, which may give a name and a command line, and no other text.
 */
ACCEL_API bool accel_process_is_local(const struct accel_process *process);

/* The kernel's short name for it, and its command line, with spaces between the words. */
ACCEL_API const char *accel_process_get_name(const struct accel_process *process);
ACCEL_API const char *accel_process_get_command(const struct accel_process *process);

/* Its real user's name, or that user's number if there is no name. */
ACCEL_API const char *accel_process_get_user(const struct accel_process *process);

/* Its cgroup's path, and what that tells: a Slurm job's id, a container's id and a pod's UID. */
ACCEL_API const char *accel_process_get_cgroup(const struct accel_process *process);
ACCEL_API const char *accel_process_get_job(const struct accel_process *process);
ACCEL_API const char *accel_process_get_container(const struct accel_process *process);
ACCEL_API const char *accel_process_get_pod(const struct accel_process *process);

/* False for one that only draws, or only holds the device open. */
ACCEL_API bool accel_process_is_compute(const struct accel_process *process);

/*
 * In bytes, or -1; and in percent of the device or partition, or NaN. What several processes share
 * through one descriptor is counted for one of them, and adds 0 to the others.
 */
ACCEL_API int64_t accel_process_get_memory(const struct accel_process *process);
ACCEL_API double accel_process_get_utilization(const struct accel_process *process);

/* Whether its utilisation was scaled down, because the shares added up to more than the total. */
ACCEL_API bool accel_process_is_estimated(const struct accel_process *process);

/*
 * These sum the use of one process; of one and its descendants; of a cgroup (such as
 * "/system.slice/a.service") and those below it; and of a Slurm job. The result outlives the list.
 */
ACCEL_API struct accel_usage *accel_processes_sum_pid(const struct accel_processes *list, int pid,
						      struct accel_error **error);
ACCEL_API struct accel_usage *accel_processes_sum_tree(const struct accel_processes *list, int pid,
						       struct accel_error **error);
ACCEL_API struct accel_usage *accel_processes_sum_cgroup(const struct accel_processes *list,
							 const char *path,
							 struct accel_error **error);
ACCEL_API struct accel_usage *accel_processes_sum_job(const struct accel_processes *list,
						      const char *job, struct accel_error **error);
ACCEL_API void accel_usage_free(struct accel_usage *usage);

/*
 * Below, a device includes its partitions, and NULL stands for all devices. On one device a sum
 * never exceeds the device's total; over all, two busy devices make 200 percent. A sum is unknown
 * if a part of it is, or if a PID that is not local may be the only member there.
 */
ACCEL_API int64_t accel_usage_get_memory(const struct accel_usage *usage,
					 const struct accel_device *device);
ACCEL_API double accel_usage_get_utilization(const struct accel_usage *usage,
					     const struct accel_device *device);

/*
 * How many of the processes found there are in the sum, and how many are outside it. Each is -1 if
 * none was found but one could be hidden, or could be behind a PID that is not local.
 */
ACCEL_API int accel_usage_count_members(const struct accel_usage *usage,
					const struct accel_device *device);
ACCEL_API int accel_usage_count_others(const struct accel_usage *usage,
				       const struct accel_device *device);

/* Likewise, but only those that compute, which leaves out a desktop or a monitor. */
ACCEL_API int accel_usage_count_other_compute(const struct accel_usage *usage,
					      const struct accel_device *device);

#endif
