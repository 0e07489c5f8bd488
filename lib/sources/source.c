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
