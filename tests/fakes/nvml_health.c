/* SPDX-License-Identifier: MIT */
/* The fake NVML's error counters and events. Each of "xids", as in "13,79", happens once. */

#include <pthread.h>
#include <stdlib.h>

#include "nvml.h"

static struct nvml_event_set_object {
	pthread_mutex_t lock;
	nvml_device watched[MAX_GPUS];
	size_t delivered[MAX_GPUS]; /* characters of the list */
} events = { .lock = PTHREAD_MUTEX_INITIALIZER };

nvml_result nvmlDeviceGetTotalEccErrors(nvml_device device, nvml_error_kind kind,
					nvml_error_period period, unsigned long long *count)
{
	ENTER(device, count);

	/* The lifetime count is never 0 here, to catch a caller that asks for it. */
	*count = (unsigned long long)script_number(device->gpu, kind ? "uncorrected" : "corrected",
						   0) +
		 (period ? 1000 : 0);
	return NVML_OK;
}

nvml_result nvmlDeviceGetRemappedRows(nvml_device device, unsigned *corrected,
				      unsigned *uncorrected, unsigned *pending, unsigned *failed)
{
	ENTER(device, pending);
	*corrected = 3;
	*uncorrected = 1;
	*pending = (unsigned)script_number(device->gpu, "remap_pending", 0);
	*failed = (unsigned)script_number(device->gpu, "remap_failed", 0);
	return fake_is_in_mig_mode(device) ? NVML_NOT_SUPPORTED : NVML_OK;
}

nvml_result nvmlDeviceGetPcieReplayCounter(nvml_device device, unsigned *count)
{
	ENTER(device, count);
	*count = 17;
	return NVML_OK;
}

nvml_result nvmlDeviceGetPcieThroughput(nvml_device device, nvml_direction direction, unsigned *kib)
{
	ENTER(device, kib);
	*kib = direction ? 2000 : 1000;
	return NVML_OK;
}

nvml_result nvmlEventSetCreate(nvml_event_set *set)
{
	unsigned ignored;

	ENTER(NULL, &ignored);
	*set = &events;
	return NVML_OK;
}

nvml_result nvmlEventSetFree(nvml_event_set set)
{
	ENTER(NULL, set ? &(unsigned){ 0 } : NULL);
	if (set)
		memset(set->watched, 0, sizeof(set->watched));
	return NVML_OK;
}

nvml_result nvmlDeviceRegisterEvents(nvml_device device, unsigned long long types,
				     nvml_event_set set)
{
	ENTER(device, set ? &(unsigned){ 0 } : NULL);
	if (types != NVML_EVENT_XID)
		return NVML_NOT_SUPPORTED;
	pthread_mutex_lock(&set->lock);
	set->watched[device->gpu] = device;
	pthread_mutex_unlock(&set->lock);
	return NVML_OK;
}

nvml_result nvmlEventSetWait_v2(nvml_event_set set, nvml_event *event, unsigned milliseconds)
{
	nvml_result outcome = NVML_TIMEOUT;

	ENTER(NULL, event);
	if (milliseconds)
		script_refuse("a-wait-that-would-delay-the-sample");
	pthread_mutex_lock(&set->lock);
	for (int gpu = 0; gpu < MAX_GPUS && outcome; gpu++) {
		const char *list = set->watched[gpu] ? script_text(gpu, "xids", "") : "";
		char *end;

		if (set->delivered[gpu] >= strlen(list))
			continue;
		*event = (nvml_event){ set->watched[gpu],
				       NVML_EVENT_XID,
				       strtoull(list + set->delivered[gpu], &end, 10),
				       { ~0U, ~0U } };
		set->delivered[gpu] = (size_t)(end - list) + 1;
		outcome = NVML_OK;
	}
	pthread_mutex_unlock(&set->lock);
	return outcome;
}
