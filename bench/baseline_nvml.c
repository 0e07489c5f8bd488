/* SPDX-License-Identifier: MIT */
/* The smallest NVML program: it starts the library and reads one value. */
#include <dlfcn.h>
#include <stdio.h>

#include "sources/nvml/abi.h"

#define BIND(name) (*(void **)&api.name = dlsym(library, #name))

int main(void)
{
	void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
	struct nvml_api api;
	nvml_device device;
	unsigned milliwatts;

	if (!library || !BIND(nvmlInit_v2) || !BIND(nvmlDeviceGetHandleByIndex_v2) ||
	    !BIND(nvmlDeviceGetPowerUsage) || !BIND(nvmlShutdown))
		return 1;
	if (api.nvmlInit_v2() || api.nvmlDeviceGetHandleByIndex_v2(0, &device) ||
	    api.nvmlDeviceGetPowerUsage(device, &milliwatts))
		return 1;
	printf("%u\n", milliwatts);
	return api.nvmlShutdown();
}
