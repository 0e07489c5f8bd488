/* SPDX-License-Identifier: MIT */
/* What an NVML device is. A field that the driver refuses never costs the device. */
#include <limits.h>
#include <string.h>

#include "model/pci_address.h"
#include "model/text.h"
#include "sources/catalog.h"
#include "sources/locality.h"
#include "sources/memo.h"
#include "sources/nvidia.h"
#include "sources/nvml/nvml.h"
#include "sources/shared_memory.h"

#define BITS_IN_LONG (CHAR_BIT * sizeof(long))

const char *nvml_get_text(struct nvml_task *task, nvml_result result, char text[NVML_TEXT_SIZE])
{
	bool answered = nvml_judge(task, result) == ACCEL_STATUS_FRESH;

	if (answered && memchr(text, '\0', NVML_TEXT_SIZE))
		return *text ? text : NULL;
	if (answered)
		nvml_report_nonsense(task);
	*text = '\0';
	return NULL;
}

/* Returns the product's id, or -1. */
static int describe_pci(struct nvml_task *task)
{
	nvml_pci pci = { 0 };

	if (nvml_judge(task, NVML_CALL(task, nvmlDeviceGetPciInfo_v3, task->gpu->handle, &pci)) !=
	    ACCEL_STATUS_FRESH)
		return -1;

	/* Only the text has the function, which a virtual function needs. */
	int64_t address = memchr(pci.bus_id, '\0', sizeof(pci.bus_id))
				  ? pci_address_parse(pci.bus_id)
				  : PCI_ADDRESS_NONE;

	if (address == PCI_ADDRESS_NONE && (pci.domain || pci.bus || pci.slot))
		address = pci_address_make(pci.domain, pci.bus, pci.slot, 0);
	if (address == PCI_ADDRESS_NONE)
		nvml_report_nonsense(task);
	emit_number(task->sink, ATTR_PCI_ADDRESS, address);
	if ((pci.ids & 0xffff) != VENDOR_NVIDIA)
		return -1;
	emit_number(task->sink, ATTR_PCI_VENDOR_ID, VENDOR_NVIDIA);
	emit_number(task->sink, ATTR_PCI_DEVICE_ID, pci.ids >> 16);
	return (int)(pci.ids >> 16);
}

void nvml_describe_uuid(struct nvml_task *task, nvml_device handle)
{
	char text[NVML_TEXT_SIZE] = "";

	if (!NVML_TEXT(task, nvmlDeviceGetUUID, handle, text))
		return;
	if (nvidia_uuid_is_valid(text))
		emit_text(task->sink, ATTR_UUID, text);
	else
		nvml_report_nonsense(task);
}

static void describe_nodes(struct nvml_task *task)
{
	unsigned minor = UINT_MAX;

	/* Under WSL there is no minor, and one node for all GPUs. */
	if (nvml_judge(task, NVML_CALL(task, nvmlDeviceGetMinorNumber, task->gpu->handle,
				       &minor)) == ACCEL_STATUS_FRESH &&
	    minor < 255) {
		emit_number(task->sink, ATTR_ALIAS_MINOR, minor);
		emit_text(task->sink, ATTR_DRIVER, task->gpu->integrated ? NULL : "nvidia");
		emit_format(task->sink, ATTR_NODE, "/dev/nvidia%u", minor);
		emit_text(task->sink, ATTR_CONTROL_NODE, "/dev/nvidiactl");
	} else if (host_exists(task->nvml->host, "/dev/dxg")) {
		emit_text(task->sink, ATTR_CONTROL_NODE, "/dev/dxg");
	}
}

static void describe_architecture(struct nvml_task *task)
{
	int major = 0, minor = 0;

	if (nvml_judge(task, NVML_CALL(task, nvmlDeviceGetCudaComputeCapability, task->gpu->handle,
				       &major, &minor)) == ACCEL_STATUS_FRESH &&
	    !nvidia_emit_architecture(task->sink, major, minor))
		nvml_report_nonsense(task);
}

static void describe_affinity(struct nvml_task *task)
{
	unsigned long words[MAX_CPUS / BITS_IN_LONG] = { 0 };
	struct cpuset cpus = { 0 };

	if (nvml_judge(task, NVML_CALL(task, nvmlDeviceGetCpuAffinity, task->gpu->handle,
				       ARRAY_SIZE(words), words)) != ACCEL_STATUS_FRESH)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		for (unsigned long rest = words[i]; rest; rest &= rest - 1)
			cpuset_add(&cpus, i * BITS_IN_LONG + (size_t)__builtin_ctzl(rest));
	emit_cpus(task->sink, &cpus);
}

static void describe_memory(struct nvml_task *task)
{
	nvml_memory memory;

	/* A refused memory query alone proves nothing: a GPU in MIG mode refuses it too. */
	if (task->gpu->integrated) {
		shared_memory_describe(task->nvml->host, -1, task->sink);
	} else if (nvml_judge(task, nvml_get_memory(task, task->gpu->handle, &memory)) ==
		   ACCEL_STATUS_FRESH) {
		emit_number(task->sink, ATTR_MEMORY_TOTAL, memory_size_or_unknown(memory.total));
		emit_number(task->sink, ATTR_INTEGRATED, 0);
	}
}

static void describe_constants(struct nvml_task *task)
{
	nvml_device handle = task->gpu->handle;
	char text[NVML_TEXT_SIZE] = "";
	int device_id = describe_pci(task);

	nvml_describe_uuid(task, handle);

	const char *name = NVML_TEXT(task, nvmlDeviceGetName, handle, text);

	emit_text(task->sink, ATTR_NAME, name);
	task->gpu->integrated = catalog_nvidia_is_integrated(device_id, name);
	describe_nodes(task);
	describe_architecture(task);
	describe_memory(task);
	describe_affinity(task);
	*text = '\0';
	emit_text(task->sink, ATTR_BOARD_ID, NVML_TEXT(task, nvmlDeviceGetSerial, handle, text));
	*text = '\0';
	emit_text(task->sink, ATTR_FIRMWARE_VERSION,
		  NVML_TEXT(task, nvmlDeviceGetVbiosVersion, handle, text));
}

static bool find_handle(struct nvml_task *task, unsigned index)
{
	nvml_device handle = NULL;
	nvml_result result = NVML_CALL(task, nvmlDeviceGetHandleByIndex_v2, index, &handle);

	/* A GPU that has fallen off the bus often gives "unknown error" here. */
	if (result == NVML_GPU_IS_LOST || result == NVML_UNKNOWN) {
		nvml_report(task, ACCEL_ERROR_LOST, result);
		emit_number(task->sink, ATTR_STATE, ACCEL_STATE_LOST);
	} else if (result != NVML_OK && result != NVML_NO_PERMISSION) {
		nvml_report(task, ACCEL_ERROR_DRIVER, result);
		emit_number(task->sink, ATTR_STATE, ACCEL_STATE_UNRESPONSIVE);
	}
	task->gpu->handle = handle;
	task->gpu->described = result == NVML_OK;
	return result == NVML_OK;
}

void nvml_describe(void *state, size_t slot, struct sink *sink)
{
	struct nvml *nvml = state;
	struct nvml_gpu *gpu = nvml->gpus[slot];
	struct nvml_task task = { .nvml = nvml, .gpu = gpu, .sink = sink };

	if (atomic_load(&gpu->asleep))
		return;
	emit_text(sink, ATTR_VENDOR, "nvidia");
	emit_number(sink, ATTR_KIND, ACCEL_KIND_GPU);
	emit_number(sink, ATTR_ALIAS_NVML, (int64_t)slot);
	emit_text(sink, ATTR_DRIVER_VERSION, nvml->driver_version);

	if (gpu->described && gpu->constants.count) {
		memo_replay(&gpu->constants, sink);
	} else if (find_handle(&task, (unsigned)slot)) {
		struct memo memo;

		task.sink = memo_begin(&memo, &gpu->constants, sink);
		emit_number(task.sink, ATTR_ACCESSIBLE, 1);
		describe_constants(&task);
		memo_end(&memo);
	}
	if (task.lost)
		gpu->described = false;
}
