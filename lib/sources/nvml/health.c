/* SPDX-License-Identifier: MIT */
/* What NVML knows of a GPU's health: what its counters say now, and XIDs as they happen. */

#include "sources/nvidia.h"
#include "sources/nvml/nvml.h"
#include "sources/relay.h"

#define HEALTH_FIELDS                                                                              \
	(FIELD(UNCORRECTED_ERRORS) | FIELD(ROW_REMAP_PENDING) | FIELD(ROW_REMAP_FAILED) |          \
	 FIELD(RECOVERY_ACTION))

/* One set serves all GPUs, so the first of a round to come by asks for them all. */
#define SHORTEST_POLL (10 * MILLISECOND)
#define MOST_EVENTS_A_POLL 64

static void examine(struct sink *sink, const struct measurement *reading)
{
	if (reading->status == ACCEL_STATUS_FRESH &&
	    field_is_plausible(reading->field, reading->value))
		nvidia_emit_health(sink, reading->field, reading->value);
}

void nvml_describe_health(struct nvml_task *task)
{
	struct relay examiner = relay_to(task->sink);

	/* A description takes findings, and not the readings behind them. */
	examiner.sink.measurement = examine;
	task->sink = &examiner.sink;
	nvml_read_fields(task, HEALTH_FIELDS);
	task->sink = examiner.onward;
	if (task->gpu->needs_reset)
		nvidia_emit_health(task->sink, ACCEL_FIELD_RECOVERY_ACTION, NVML_RECOVER_BY_RESET);
	task->gpu->needs_reset = false;
}

void nvml_watch_events(struct nvml_task *task)
{
	/* A vGPU and WSL have none, which is no problem. */
	if (!task->nvml->events || NVML_CALL(task, nvmlDeviceRegisterEvents, task->gpu->handle,
					     NVML_EVENT_XID, task->nvml->events))
		return;
	pthread_mutex_lock(&task->nvml->lock);
	task->gpu->watched = task->gpu->handle;
	pthread_mutex_unlock(&task->nvml->lock);
}

/* False if that was the last that its GPU has room for, so that the rest wait in the driver. */
static bool file_event(struct nvml *nvml, const nvml_event *event)
{
	bool filled = false;

	pthread_mutex_lock(&nvml->lock);
	for (size_t i = 0; i < MAX_DEVICES && nvml->gpus[i]; i++) {
		struct nvml_gpu *gpu = nvml->gpus[i];

		/* One that nobody reads stays full, and must not hold up the others. */
		if (gpu->watched == event->device && gpu->xid_count < ARRAY_SIZE(gpu->xids)) {
			gpu->xids[gpu->xid_count++] = (uint16_t)event->data;
			filled = gpu->xid_count == ARRAY_SIZE(gpu->xids);
		}
	}
	pthread_mutex_unlock(&nvml->lock);
	return !filled;
}

static void poll_events(struct nvml_task *task)
{
	struct nvml *nvml = task->nvml;
	uint64_t now = host_now(nvml->host), due = atomic_load(&nvml->next_poll);

	if (!nvml->events || now < due ||
	    !atomic_compare_exchange_strong(&nvml->next_poll, &due, now + SHORTEST_POLL))
		return;
	for (int i = 0; i < MOST_EVENTS_A_POLL; i++) {
		nvml_event event = { 0 };
		nvml_result result = NVML_CALL(task, nvmlEventSetWait_v2, nvml->events, &event, 0);

		if (nvml_is_unsupported(result))
			atomic_store(&nvml->next_poll, UINT64_MAX);
		if (result != NVML_OK || event.type != NVML_EVENT_XID || !event.device ||
		    event.data > UINT16_MAX || !file_event(nvml, &event))
			return;
	}
}

void nvml_collect_events(struct nvml_task *task)
{
	struct nvml_gpu *gpu = task->gpu;

	poll_events(task);
	pthread_mutex_lock(&task->nvml->lock);
	for (size_t i = 0; i < gpu->xid_count; i++)
		emit_number(task->sink, ATTR_XID, gpu->xids[i]);
	gpu->xid_count = 0;
	pthread_mutex_unlock(&task->nvml->lock);
}
