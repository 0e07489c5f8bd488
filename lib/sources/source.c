/* SPDX-License-Identifier: MIT */
#include "sources/source.h"

#include "build_config.h"
#include "model/pci_address.h"

const struct source *source_for(enum source_id source_id)
{
	static const struct source *const sources[SOURCE_COUNT] = {
		[SOURCE_BUS] = &bus_source,
		[SOURCE_TOOLS] = &tools_source,
		[SOURCE_DRIVERS] = &drivers_source,
#if HAVE_CUDA
		[SOURCE_CUDA] = &cuda_source,
#endif
#if HAVE_LEVEL_ZERO
		[SOURCE_LEVEL_ZERO] = &level_zero_source,
#endif
#if HAVE_NVML
		[SOURCE_NVML] = &nvml_source,
#endif
	};

	return NAME_IN(sources, source_id);
}

struct path bus_device_path(const struct bus_device *device)
{
	return path_of("/sys/bus/%s/devices/%s",
		       device->address == PCI_ADDRESS_NONE ? "platform" : "pci", device->name);
}

bool source_answers(const struct source *source, enum request_kind kind)
{
	switch (kind) {
	case REQUEST_LINKS:
		return source->links;
	case REQUEST_PROCESSES:
		return source->processes;
	case REQUEST_CLIENTS:
		return source->clients;
	case REQUEST_SETTINGS:
	case REQUEST_TUNE:
	case REQUEST_RESTORE:
		return source->settings;
	case REQUEST_WAKE:
		return source->settings && source->settings->wake;
	}
	return false;
}

static void emit_set_result(struct sink *sink, enum set_result result)
{
	emit_reply(sink, (struct reply){ .kind = REPLY_SET_RESULT, .set_result = result });
}

void source_run_request(const struct source *source, void *state, size_t index,
			const struct source_request *request, struct sink *sink)
{
	switch (request->kind) {
	case REQUEST_LINKS:
		source->links(state, index, sink);
		break;
	case REQUEST_PROCESSES:
		source->processes(state, index, sink);
		break;
	case REQUEST_CLIENTS:
		source->clients(state, index, &request->descriptors, sink);
		break;
	case REQUEST_SETTINGS:
		source->settings->describe(state, index, sink);
		break;
	case REQUEST_TUNE:
		emit_set_result(sink, source->settings->set(state, index, &request->change, sink));
		break;
	case REQUEST_RESTORE:
		emit_set_result(sink,
				source->settings->restore(state, index, &request->change, sink));
		break;
	case REQUEST_WAKE:
		source->settings->wake(state, index, sink);
		break;
	}
}
