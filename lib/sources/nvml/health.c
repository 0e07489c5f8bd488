/* SPDX-License-Identifier: MIT */
/* What NVML knows of a GPU's health: what its counters say now, and XIDs as they happen. */

#include "sources/forwarding_sink.h"
#include "sources/nvidia.h"
#include "sources/nvml/nvml.h"

#define HEALTH_FIELDS                                                                              \
	FIELDS(ACCEL_FIELD_UNCORRECTED_ERRORS, ACCEL_FIELD_ROW_REMAP_PENDING,                      \
	       ACCEL_FIELD_ROW_REMAP_FAILED, ACCEL_FIELD_RECOVERY_ACTION)

/* One set serves all GPUs, so the first of a round to come by asks for them all. */
#define MIN_POLL_NS (10 * MILLISECOND)
#define MAX_EVENTS_PER_POLL 64

static void emit_health_of(struct sink *sink, const struct measurement *reading)
{
	if (reading->status == ACCEL_STATUS_FRESH &&
	    field_is_plausible(reading->field, reading->value))
		nvidia_emit_health(sink, reading->field, reading->value);
}

void nvml_describe_health(struct nvml_task *task)
{
	struct forwarding_sink filter = forwarding_sink_to(task->sink);

	/* A description takes findings, and not the readings behind them. */
	filter.sink.measurement = emit_health_of;
	task->sink = &filter.sink;
	nvml_read_fields(task, HEALTH_FIELDS);
	task->sink = filter.next;
	if (task->gpu->needs_reset)
		nvidia_emit_health(task->sink, ACCEL_FIELD_RECOVERY_ACTION, NVML_RECOVER_BY_RESET);
	task->gpu->needs_reset = false;
}

/* Under the lock. False if that was the last that there is room for. */
static bool queue_event(struct nvml *nvml, const nvml_event *event)
{
	for (size_t i = 0; i < MAX_DEVICES && nvml->gpus[i]; i++) {
		struct nvml_gpu *gpu = nvml->gpus[i];

		if (gpu->watched != event->device)
			continue;

		/* One that nobody reads stays full, and must not hold up the others. */
		if (gpu->xid_count == NVML_MAX_XIDS)
			return true;
		gpu->xids[gpu->xid_count++] = (uint16_t)event->data;
		return gpu->xid_count < NVML_MAX_XIDS;
	}
	if (nvml->early_count == NVML_MAX_XIDS)
		return true;
	nvml->early_events[nvml->early_count++] = *event;
	return nvml->early_count < NVML_MAX_XIDS;
}

void nvml_watch_events(struct nvml_task *task)
{
	struct nvml *nvml = task->nvml;
	struct nvml_gpu *gpu = task->gpu;

	/* A vGPU and WSL have none, which is no problem. */
	if (!nvml->events ||
	    NVML_CALL(task, nvmlDeviceRegisterEvents, gpu->handle, NVML_EVENT_XID, nvml->events))
		return;
	mutex_lock(&nvml->lock);

	/* A handle passes to another index when a GPU before it is removed. */
	for (size_t i = 0; i < MAX_DEVICES && nvml->gpus[i]; i++)
		if (nvml->gpus[i]->watched == gpu->handle)
			nvml->gpus[i]->watched = NULL;
	gpu->watched = gpu->handle;

	size_t count = nvml->early_count;

	nvml->early_count = 0;
	for (size_t i = 0; i < count; i++) {
		nvml_event event = nvml->early_events[i];

		queue_event(nvml, &event);
	}
	mutex_unlock(&nvml->lock);
}

static void poll_events(struct nvml_task *task)
{
	struct nvml *nvml = task->nvml;
	uint64_t now = host_now(nvml->host), due = atomic_load(&nvml->next_poll);

	if (!nvml->events || now < due ||
	    !atomic_compare_exchange_strong(&nvml->next_poll, &due, now + MIN_POLL_NS))
		return;
	for (int i = 0; i < MAX_EVENTS_PER_POLL; i++) {
		nvml_event event = { 0 };
		nvml_result result = NVML_CALL(task, nvmlEventSetWait_v2, nvml->events, &event, 0);

		if (nvml_is_unsupported(result))
			atomic_store(&nvml->next_poll, UINT64_MAX);
		if (result != NVML_OK || event.type != NVML_EVENT_XID || !event.device ||
		    event.data > UINT16_MAX)
			return;
		mutex_lock(&nvml->lock);

		bool has_room = queue_event(nvml, &event);

		mutex_unlock(&nvml->lock);

		/* The rest wait in the driver. */
		if (!has_room)
			return;
	}
}

void nvml_collect_events(struct nvml_task *task)
{
	struct nvml_gpu *gpu = task->gpu;

	poll_events(task);
	mutex_lock(&task->nvml->lock);
	for (size_t i = 0; i < gpu->xid_count; i++)
		emit_event(task->sink,
			   &(struct event_report){ .kind = ACCEL_EVENT_XID, .code = gpu->xids[i] });
	gpu->xid_count = 0;
	mutex_unlock(&task->nvml->lock);
}
