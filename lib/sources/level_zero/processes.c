/* SPDX-License-Identifier: MIT */
/* The processes on a device, as far as the library can see them in /proc. */
#include "model/process_reply.h"
#include "sources/level_zero/sysman.h"

#define MAX_PROCESSES 4096

static void emit_processes(struct sysman_task *task, const sysman_process *processes, size_t count)
{
	/* A driver may succeed and fill in nothing. */
	for (const sysman_process *at = processes; at < processes + count && at->pid; at++) {
		if (at->pid > MAX_PID) {
			sysman_report_bad_data(task);
			return;
		}
		emit_reply(task->sink,
			   (struct reply){ REPLY_PROCESS,
					   .numbers = {
						   [PROCESS_PID] = at->pid,
						   [PROCESS_MEMORY] = at->memory <= MAX_MEMORY_BYTES
									      ? (int64_t)at->memory
									      : -1,
						   [PROCESS_UTILIZATION] = -1,
						   [PROCESS_COMPUTES] =
							   !!(at->engines & SYSMAN_USES_COMPUTE),
						   [PROCESS_PASID] = -1,
					   } });
	}
}

void sysman_inquire(void *state, size_t slot, const struct source_request *inquiry,
		    struct sink *sink)
{
	if (inquiry->kind != REQUEST_PROCESSES)
		return;

	/* Asking for the count first would make the library search /proc twice. */
	struct sysman_task task = { .sysman = state, .sink = sink };
	sysman_process *processes = calloc(MAX_PROCESSES, sizeof(*processes));
	uint32_t count = MAX_PROCESSES;

	if (!processes) {
		emit_no_memory(sink);
		return;
	}
	for (size_t i = 0; i < MAX_PROCESSES; i++)
		processes[i].type = SYSMAN_TYPE_PROCESS;

	sysman_result result = SYSMAN_CALL(&task, zesDeviceProcessesGetState,
					   task.sysman->gpus[slot].handle, &count, processes);

	if (!result && count > MAX_PROCESSES)
		sysman_report_bad_data(&task);
	else if (sysman_evaluate(&task, result) == ACCEL_STATUS_FRESH)
		emit_processes(&task, processes, count);
	free(processes);
}
