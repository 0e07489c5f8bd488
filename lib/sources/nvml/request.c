/* SPDX-License-Identifier: MIT */
/* Handing each inquiry to the file that answers it. */
#include "sources/nvml/nvml.h"

void nvml_inquire(void *state, size_t slot, const struct source_request *inquiry, struct sink *sink)
{
	struct nvml *nvml = state;
	struct nvml_task task = { .nvml = nvml, .gpu = nvml->gpus[slot], .sink = sink };

	if (!task.gpu->described)
		return;
	if (inquiry->kind == REQUEST_LINKS)
		nvml_inquire_links(&task);
	if (inquiry->kind == REQUEST_PROCESSES)
		nvml_inquire_processes(&task);
	if (inquiry->kind == REQUEST_SETTINGS)
		nvml_inquire_settings(&task);
	if (inquiry->kind == REQUEST_TUNE)
		nvml_inquire_tune(&task, inquiry->numbers);
	if (inquiry->kind == REQUEST_RESTORE)
		nvml_inquire_restore(&task, inquiry->numbers);
	if (task.lost)
		task.gpu->described = false;
}
