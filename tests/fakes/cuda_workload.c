/* SPDX-License-Identifier: MIT */
/* The fake CUDA's memory and kernels, which only the hardware checks use. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "script.h"
#include "sources/cuda/abi.h"
#include "workload.h"

#define CUDA_INVALID_IMAGE 200
#define CUDA_INVALID_HANDLE 400
#define CUDA_ILLEGAL_ADDRESS 700

/* Above 32 bits, to catch a caller that truncates an address. */
#define FIRST_ADDRESS 0x7f0000000000ULL
#define CONTEXT_BYTES (518LL << 20)

cuda_result cuMemAlloc_v2(unsigned long long *address, size_t size);
cuda_result cuMemsetD8_v2(unsigned long long address, unsigned char value, size_t size);
cuda_result cuModuleLoadData(void **module, const void *image);
cuda_result cuModuleGetFunction(void **function, void *module, const char *name);
cuda_result cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
			   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
			   void *stream, void **parameters, void **extra);
cuda_result cuCtxSynchronize(void);

static size_t allocated;
static char code[4096];
static bool busy;

static cuda_result enter(const char *function)
{
	int gpu = fake_current_gpu();

	return gpu < 0 ? CUDA_INVALID_CONTEXT : script_enter(gpu, function);
}

/* A process with a context holds its GPU's device file, with the fake NVML's minor. */
static void hold_node(int gpu)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/nvidia%d", gpu ^ 2);
	if (script_number(gpu, "holds_node", 1) && open(path, O_RDONLY | O_CLOEXEC) < 0)
		script_refuse("a-workload-on-a-GPU-with-no-node");
}

static void publish(void)
{
	struct workload workload = { .pid = getpid(),
				     .bytes = CONTEXT_BYTES + (long long)allocated,
				     .busy = busy };
	struct workload_path temporary = workload_path(fake_current_gpu(), ".new");
	FILE *file = fopen(temporary.text, "we");

	if (!file || fwrite(&workload, sizeof(workload), 1, file) != 1 || fclose(file) ||
	    rename(temporary.text, workload_path(fake_current_gpu(), "").text))
		script_refuse("a-workload-that-cannot-be-noted");
}

static cuda_result work_on(unsigned long long address, size_t size)
{
	if (address < FIRST_ADDRESS || address + size > FIRST_ADDRESS + allocated)
		return CUDA_ILLEGAL_ADDRESS;
	if (!busy) {
		busy = true;
		publish();
	}
	return CUDA_OK;
}

cuda_result cuMemAlloc_v2(unsigned long long *address, size_t size)
{
	cuda_result result = enter(__func__);

	if (result || !size)
		return result ? result : CUDA_INVALID_VALUE;
	if (!allocated)
		hold_node(fake_current_gpu());
	*address = FIRST_ADDRESS + allocated;
	allocated += size;
	publish();
	return CUDA_OK;
}

cuda_result cuMemsetD8_v2(unsigned long long address, unsigned char value, size_t size)
{
	cuda_result result = enter(__func__);

	(void)value;
	return result ? result : work_on(address, size);
}

cuda_result cuModuleLoadData(void **module, const void *image)
{
	cuda_result result = enter(__func__);

	if (result || !strstr(image, ".target sm_"))
		return result ? result : CUDA_INVALID_IMAGE;
	snprintf(code, sizeof(code), "%s", (const char *)image);
	*module = code;
	return CUDA_OK;
}

cuda_result cuModuleGetFunction(void **function, void *module, const char *name)
{
	char entry[64];
	cuda_result result = enter(__func__);

	if (result || module != code)
		return result ? result : CUDA_INVALID_HANDLE;
	snprintf(entry, sizeof(entry), ".entry %s(", name);
	*function = strstr(code, entry);
	return *function ? CUDA_OK : CUDA_NOT_FOUND;
}

/* The kernel's first parameter is assumed to be where it writes. */
cuda_result cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
			   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
			   void *stream, void **parameters, void **extra)
{
	unsigned threads = block_x * block_y * block_z;
	cuda_result result = enter(__func__);

	if (result || function != strstr(code, ".entry ") || stream)
		return result ? result : CUDA_INVALID_HANDLE;
	if (!grid_x || !grid_y || !grid_z || !threads || threads > 1024 || shared || !parameters ||
	    extra)
		return CUDA_INVALID_VALUE;
	return work_on(*(unsigned long long *)parameters[0], sizeof(float));
}

cuda_result cuCtxSynchronize(void)
{
	usleep(20000);
	return enter(__func__);
}
