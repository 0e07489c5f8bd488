/* SPDX-License-Identifier: MIT */
/*
 * Which GPUs the source has. Asking for a GPU's handle opens it, and an index does not say which
 * GPU it is. So if some are to be left alone from the start, the source takes the bus's numbers
 * and asks by address.
 */
#include "sources/catalog.h"
#include "sources/nvml/nvml.h"
#include "util/text.h"

bool nvml_covers(const struct bus_device *device)
{
	/* Asking about one with no driver tells the user whether the driver is installed at all. */
	return device->vendor_id == VENDOR_NVIDIA && device->state != ACCEL_STATE_LOST &&
	       (!*device->driver || text_equal(device->driver, "nvidia"));
}

static bool may_open(const struct bus_device *device)
{
	return nvml_covers(device) && device->state == ACCEL_STATE_OK &&
	       !bus_device_is_left_alone(device);
}

static bool can_ask_by_address(const struct nvml *nvml)
{
	return nvml->api.nvmlDeviceGetHandleByPciBusId_v2 && nvml->api.nvmlDeviceGetIndex;
}

/* A GPU that the bus does not show can only be found by index, so then all are opened. */
static bool can_leave_some_alone(const struct nvml *nvml, const struct bus *bus, unsigned count)
{
	bool some_left_alone = false;
	size_t on_bus = 0;

	for (size_t i = 0; i < bus->count; i++) {
		const struct bus_device *device = &bus->devices[i];

		on_bus += device->vendor_id == VENDOR_NVIDIA;
		some_left_alone |= nvml_covers(device) && bus_device_is_left_alone(device);
	}
	return some_left_alone && count <= on_bus && can_ask_by_address(nvml);
}

/* The count if it is unknown. */
static unsigned find_index(struct nvml_task *task, const struct bus_device *device, unsigned count)
{
	struct nvml *nvml = task->nvml;
	nvml_device handle = NULL;
	unsigned index = count;

	/* A GPU that hangs must not be asked here, since the whole scan would hang with it. */
	mutex_lock(&nvml->lock);
	for (unsigned i = 0; count == atomic_load(&nvml->count) && i < count; i++)
		if (nvml->gpus[i]->as_peer.handle &&
		    nvml->gpus[i]->as_peer.address == device->address)
			index = i;
	mutex_unlock(&nvml->lock);
	if (index == count &&
	    (NVML_CALL(task, nvmlDeviceGetHandleByPciBusId_v2, device->name, &handle) ||
	     NVML_CALL(task, nvmlDeviceGetIndex, handle, &index) || index > count))
		return count;
	return index;
}

static void mark_by_index(struct nvml_task *task, const struct bus *bus, unsigned count)
{
	bool wanted[MAX_DEVICES + 1] = { false };
	bool some_off_limits = can_leave_some_alone(task->nvml, bus, count);

	/* With no way to tell them apart, the readings of those that are awake matter more. */
	for (size_t i = 0; can_ask_by_address(task->nvml) && i < bus->count; i++)
		some_off_limits |= nvml_covers(&bus->devices[i]) &&
				   bus->devices[i].state == ACCEL_STATE_ASLEEP;
	for (size_t i = 0; some_off_limits && i < bus->count; i++)
		if (may_open(&bus->devices[i]))
			wanted[find_index(task, &bus->devices[i], count)] = true;
	for (unsigned i = 0; i < count; i++)
		atomic_store(&task->nvml->gpus[i]->asleep, some_off_limits && !wanted[i]);
}

static void mark_by_address(struct nvml *nvml, const struct bus *bus)
{
	for (size_t i = 0; i < bus->count; i++) {
		struct nvml_gpu *gpu = nvml->gpus[i];

		/* It is set once, before the GPU's first task. */
		if (!*gpu->bus_id)
			text_copy(gpu->bus_id, sizeof(gpu->bus_id), bus->devices[i].name);
		atomic_store(&gpu->asleep, !may_open(&bus->devices[i]));
	}
}

static bool add_gpus(struct nvml *nvml, size_t count)
{
	bool added = true;

	mutex_lock(&nvml->lock);
	for (size_t i = 0; added && i < count; i++) {
		if (!nvml->gpus[i])
			nvml->gpus[i] = calloc(1, sizeof(*nvml->gpus[i]));
		added = nvml->gpus[i];
	}
	mutex_unlock(&nvml->lock);
	return added;
}

int nvml_scan(void *state, const struct bus *bus, struct sink *sink)
{
	struct nvml *nvml = state;
	struct nvml_task task = { .nvml = nvml, .sink = sink };
	unsigned count = 0;
	nvml_result result = NVML_CALL(&task, nvmlDeviceGetCount_v2, &count);

	if (result != NVML_OK) {
		nvml_report(&task, ACCEL_ERROR_DRIVER, result);
		return -1;
	}
	if (count > MAX_DEVICES) {
		nvml_report_bad_data(&task);
		return -1;
	}
	emit_format(sink, ATTR_NOTE, "%u devices", count);
	if (!nvml->gpus[0])
		nvml->asks_by_address = can_leave_some_alone(nvml, bus, count);
	if (nvml->asks_by_address)
		count = (unsigned)bus->count;
	if (!add_gpus(nvml, count)) {
		emit_no_memory(sink);
		return -1;
	}
	if (nvml->asks_by_address)
		mark_by_address(nvml, bus);
	else
		mark_by_index(&task, bus, count);
	atomic_store(&nvml->count, count);
	return (int)count;
}
