/* SPDX-License-Identifier: MIT */
#include "sources/source.h"

#include "build_config.h"
#include "model/pci_address.h"

const struct source *source_for(enum origin origin)
{
	static const struct source *const sources[ORIGIN_COUNT] = {
		[ORIGIN_BUS] = &bus_source,
		[ORIGIN_TOOLS] = &tools_source,
		[ORIGIN_DRIVERS] = &drivers_source,
#if HAVE_CUDA
		[ORIGIN_CUDA] = &cuda_source,
#endif
#if HAVE_LEVEL_ZERO
		[ORIGIN_LEVEL_ZERO] = &level_zero_source,
#endif
#if HAVE_NVML
		[ORIGIN_NVML] = &nvml_source,
#endif
	};

	return NAME_IN(sources, origin);
}

struct path bus_device_path(const struct bus_device *device)
{
	return path_of("/sys/bus/%s/devices/%s",
		       device->address == PCI_ADDRESS_NONE ? "platform" : "pci", device->name);
}
