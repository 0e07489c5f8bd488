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

		struct process_report process = {
			.pid = at->pid,
			.memory = at->memory <= MAX_MEMORY_BYTES ? (int64_t)at->memory : -1,
			.pasid = -1,
			.utilization = -1,
			.origin = PROCESS_FROM_FDINFO,
			.computes = at->engines & SYSMAN_USES_COMPUTE,
		};

		emit_process(task->sink, process);
	}
}

void sysman_processes(void *state, size_t index, struct sink *sink)
{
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
					   task.sysman->gpus[index].handle, &count, processes);

	if (!result && count > MAX_PROCESSES)
		sysman_report_bad_data(&task);
	else if (sysman_evaluate(&task, result) == ACCEL_STATUS_FRESH)
		emit_processes(&task, processes, count);
	free(processes);
}
