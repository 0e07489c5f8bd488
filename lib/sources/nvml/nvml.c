/* SPDX-License-Identifier: MIT */
/* The NVML source: loading the library, and finding out how many GPUs it has. */
#include "sources/nvml/nvml.h"

#include "sources/catalog.h"
#include "sources/linux/nvidia_files.h"

#include "sources/vendor_library.h"
#include "util/text.h"

#define SONAME "libnvidia-ml.so.1"

static bool nvml_covers(const struct bus_device *device)
{
	/* Asking about one with no driver tells the user whether the driver is installed at all. */
	return device->vendor_id == VENDOR_NVIDIA && device->state != ACCEL_STATE_LOST &&
	       (!*device->driver || text_equal(device->driver, "nvidia"));
}

static bool load(struct nvml *nvml, struct sink *sink)
{
	static const char *const names[] = { SONAME, "/usr/lib/wsl/lib/" SONAME, NULL };
	static const struct library_symbol symbols[] = { NVML_FUNCTIONS(VENDOR_SYMBOL){
		"nvmlErrorString", "" } };
	static const struct library_spec spec = { .names = names,
						  .symbols = symbols,
						  .count = ARRAY_SIZE(symbols),
						  .not_recorded = NVML_NO_DATA };

	return vendor_library_load(&nvml->library, nvml->host, &spec, &nvml->api,
				   "NVIDIA GPUs have no readings", sink);
}

static void report_mismatch(struct nvml_task *task)
{
	const char *function = task->function;
	char ours[NVML_TEXT_SIZE] = "", kernels[NVML_TEXT_SIZE] = "";

	if (!library_file_version(&task->nvml->library, ours, sizeof(ours)) &&
	    NVML_CALL(task, nvmlSystemGetNVMLVersion, ours, sizeof(ours) - 1))
		*ours = '\0';
	nvidia_kernel_version(task->nvml->host, kernels, sizeof(kernels));
	emit_problem(
		task->sink, ACCEL_ERROR_VERSION_MISMATCH, function, NVML_LIB_RM_VERSION_MISMATCH,
		"NVIDIA driver/library version mismatch: the loaded driver is %s and " SONAME
		" is %s; reboot, or reload the driver",
		*kernels ? kernels : "of unknown version", *ours ? ours : "of unknown version");
}

static bool initialise(struct nvml_task *task)
{
	nvml_result result = NVML_CALL_AS(task, nvmlInit_v2, (), 0);

	if (result == NVML_DRIVER_NOT_LOADED)
		emit_problem(
			task->sink, ACCEL_ERROR_NO_DRIVER, task->function, result,
			"NVIDIA's kernel driver is not loaded, although its library is installed");
	else if (result == NVML_LIB_RM_VERSION_MISMATCH)
		report_mismatch(task);
	else if (result != NVML_OK)
		nvml_report(task, nvml_is_denied(result) ? ACCEL_ERROR_DENIED : ACCEL_ERROR_DRIVER,
			    result);
	return result == NVML_OK;
}

static void *nvml_open(struct host *host, struct sink *sink)
{
	struct nvml *nvml = calloc(1, sizeof(*nvml));
	struct nvml_task task = { .nvml = nvml, .sink = sink };

	if (!nvml) {
		emit_no_memory(sink);
		return NULL;
	}
	nvml->host = host;

	if (!load(nvml, sink) || !initialise(&task)) {
		free(nvml);
		return NULL;
	}

	char *version = nvml->driver_version;

	nvml_get_text(&task, NVML_CALL(&task, nvmlSystemGetDriverVersion, version, NVML_TEXT_SIZE),
		      version);
	if (NVML_CALL(&task, nvmlEventSetCreate, &nvml->events))
		nvml->events = NULL;
	mutex_init(&nvml->lock);
	return nvml;
}

/* Asking for a GPU by index wakes it, so while any sleeps, the others are found by address. */
static void mark_suspended(struct nvml_task *task, const struct bus *bus, unsigned count)
{
	bool awake[MAX_DEVICES] = { false }, some_suspended = false;

	for (size_t i = 0; i < bus->count; i++)
		some_suspended |= nvml_covers(&bus->devices[i]) &&
				  bus->devices[i].state == ACCEL_STATE_ASLEEP;
	for (size_t i = 0; some_suspended && i < bus->count; i++) {
		const struct bus_device *device = &bus->devices[i];
		nvml_device handle = NULL;
		unsigned index = count;

		if (!nvml_covers(device) || device->state != ACCEL_STATE_OK)
			continue;
		if (!NVML_CALL(task, nvmlDeviceGetHandleByPciBusId_v2, device->name, &handle) &&
		    !NVML_CALL(task, nvmlDeviceGetIndex, handle, &index) && index < count)
			awake[index] = true;
	}

	/* With no way to tell them apart, the readings of those that are awake matter more. */
	some_suspended = some_suspended && task->nvml->api.nvmlDeviceGetHandleByPciBusId_v2 &&
			 task->nvml->api.nvmlDeviceGetIndex;
	for (unsigned i = 0; i < count; i++)
		atomic_store(&task->nvml->gpus[i]->asleep, some_suspended && !awake[i]);
}

static int nvml_scan(void *state, const struct bus *bus, struct sink *sink)
{
	struct nvml_task task = { .nvml = state, .sink = sink };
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
	for (struct nvml_gpu **gpu = task.nvml->gpus; gpu < task.nvml->gpus + count; gpu++) {
		mutex_lock(&task.nvml->lock);
		if (!*gpu)
			*gpu = calloc(1, sizeof(**gpu));
		mutex_unlock(&task.nvml->lock);
		if (!*gpu) {
			emit_no_memory(sink);
			return -1;
		}
	}
	atomic_store(&task.nvml->count, count);
	mark_suspended(&task, bus, count);
	emit_format(sink, ATTR_NOTE, "%u devices", count);
	return (int)count;
}

static void nvml_close(void *state)
{
	struct nvml *nvml = state;

	if (nvml->library.handle && nvml->events && nvml->api.nvmlEventSetFree)
		nvml->api.nvmlEventSetFree(nvml->events);
	if (nvml->library.handle && nvml->api.nvmlShutdown)
		nvml->api.nvmlShutdown();
	for (size_t i = 0; i < MAX_DEVICES && nvml->gpus[i]; i++) {
		attribute_list_clear(&nvml->gpus[i]->constants);
		attribute_list_clear(&nvml->gpus[i]->instance_facts);
		free(nvml->gpus[i]);
	}
	library_release(&nvml->library);
	mutex_destroy(&nvml->lock);
	free(nvml);
}

const struct source_ops nvml_ops = {
	.covers = nvml_covers,
	.probe = nvidia_probe,
	.open = nvml_open,
	.scan = nvml_scan,
	.describe = nvml_describe,
	.sample = nvml_sample,
	.links = nvml_links,
	.peer_access = nvml_peer_access,
	.processes = nvml_processes,
	.settings = &nvml_settings,
	.close = nvml_close,
};
