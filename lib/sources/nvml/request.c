/* SPDX-License-Identifier: MIT */
/* Handing each request to the file that answers it. */
#include "sources/nvml/nvml.h"

/* False if the GPU has no handle that could be used. */
static bool begin(struct nvml_task *task, struct nvml *nvml, size_t index, struct sink *sink)
{
	*task = (struct nvml_task){ .nvml = nvml, .gpu = nvml->gpus[index], .sink = sink };
	return task->gpu->described;
}

static void end(struct nvml_task *task)
{
	if (task->lost)
		task->gpu->described = false;
}

static void run_query(void (*query)(struct nvml_task *), void *state, size_t index,
		      struct sink *sink)
{
	struct nvml_task task;

	if (begin(&task, state, index, sink))
		query(&task);
	end(&task);
}

void nvml_links(void *state, size_t index, struct sink *sink)
{
	run_query(nvml_emit_links, state, index, sink);
}

void nvml_peer_access(void *state, size_t index, struct sink *sink)
{
	run_query(nvml_emit_peer_access, state, index, sink);
}

void nvml_processes(void *state, size_t index, struct sink *sink)
{
	run_query(nvml_emit_processes, state, index, sink);
}

static void describe_settings(void *state, size_t index, const struct earlier_states *earlier,
			      struct sink *sink)
{
	(void)earlier;
	run_query(nvml_emit_settings, state, index, sink);
}

static enum set_result set(void *state, size_t index, const struct setting_change *change,
			   struct sink *sink)
{
	struct nvml_task task;
	enum set_result result = SET_FAILED;

	if (begin(&task, state, index, sink))
		result = nvml_set(&task, change);
	end(&task);
	return result;
}

static enum set_result restore(void *state, size_t index, const struct setting_change *change,
			       struct sink *sink)
{
	struct nvml_task task;
	enum set_result result = SET_FAILED;

	if (begin(&task, state, index, sink))
		result = nvml_restore(&task, change);
	end(&task);
	return result;
}

const struct setting_ops nvml_settings = {
	.describe = describe_settings,
	.set = set,
	.restore = restore,
};
