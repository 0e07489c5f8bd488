/* SPDX-License-Identifier: MIT */
/*
 * The fake's clocks and power limit. What is set lasts beyond the process, in files beside the
 * script: nvml.<gpu>.graphics and nvml.<gpu>.memory hold "MIN MAX" while they are locked, and
 * nvml.<gpu>.limit holds milliwatts. Its keys:
 *
 *   unprivileged=1    every change is refused
 *   memory_clocks     a list with commas; the graphics clocks end lower beside any but the first
 *   memory_locks=0    they are not supported
 *   limit             until one is set; lowest_limit and highest_limit bound it
 *   ignores_limit=1   a limit is accepted and not kept
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "nvml.h"

#define LOWEST_MHZ 345
#define STEP_MHZ 15
#define MAX_MEMORY_CLOCKS 16

struct file {
	char path[512];
};

static struct file file_of(nvml_device device, const char *setting)
{
	struct file file;

	snprintf(file.path, sizeof(file.path), "%s/nvml.%d.%s", getenv("FAKE_SCRIPTS"), device->gpu,
		 setting);
	return file;
}

/* In one step, as a driver does, whenever its caller dies. */
static nvml_result keep(nvml_device device, const char *setting, const char *text)
{
	struct file temporary = file_of(device, "draft");
	FILE *stream = fopen(temporary.path, "we");

	if (!stream)
		return NVML_UNKNOWN;
	fprintf(stream, "%s\n", text);
	return fclose(stream) || rename(temporary.path, file_of(device, setting).path)
		       ? NVML_UNKNOWN
		       : NVML_OK;
}

static nvml_result enter_change(nvml_device device, const char *function)
{
	unsigned ignored;
	nvml_result result = fake_enter(device, function, &ignored, sizeof(ignored));

	if (result && result != SCRIPT_GARBAGE)
		return result;
	if (device->instance >= 0)
		return NVML_INVALID_ARGUMENT;
	if (strstr(function, "Memory") && !script_number(device->gpu, "memory_locks", 1))
		return NVML_NOT_SUPPORTED;
	return script_number(device->gpu, "unprivileged", 0) ? NVML_NO_PERMISSION : NVML_OK;
}

static unsigned list_memory_clocks(nvml_device device, unsigned clocks[MAX_MEMORY_CLOCKS])
{
	const char *at = script_text(device->gpu, "memory_clocks", "2619,1593");
	unsigned count = 0;

	for (char *end; *at && count < MAX_MEMORY_CLOCKS; at = end + (*end == ','))
		clocks[count++] = (unsigned)strtoul(at, &end, 10);
	return count;
}

/* Its position, or -1. */
static int find_memory_clock(nvml_device device, unsigned mhz)
{
	unsigned clocks[MAX_MEMORY_CLOCKS];
	int at = (int)list_memory_clocks(device, clocks);

	while (at-- && clocks[at] != mhz)
		continue;
	return at;
}

static unsigned highest_beside(int memory_position)
{
	return memory_position ? 1500 : 1980;
}

nvml_result nvmlDeviceGetSupportedMemoryClocks(nvml_device device, unsigned *count, unsigned *mhz)
{
	unsigned clocks[MAX_MEMORY_CLOCKS];

	ENTER(device, count);

	unsigned room = *count;

	*count = list_memory_clocks(device, clocks);
	if (!*count || room < *count)
		return *count ? NVML_INSUFFICIENT_SIZE : NVML_NOT_SUPPORTED;
	memcpy(mhz, clocks, *count * sizeof(*mhz));
	return NVML_OK;
}

nvml_result nvmlDeviceGetSupportedGraphicsClocks(nvml_device device, unsigned memory_mhz,
						 unsigned *count, unsigned *mhz)
{
	ENTER(device, count);

	int position = find_memory_clock(device, memory_mhz);
	unsigned highest = highest_beside(position), needed = (highest - LOWEST_MHZ) / STEP_MHZ + 1;

	if (position < 0 || *count < needed)
		return position < 0 ? NVML_NOT_FOUND : NVML_INSUFFICIENT_SIZE;
	for (*count = 0; *count < needed; ++*count)
		mhz[*count] = highest - *count * STEP_MHZ;
	return NVML_OK;
}

static nvml_result lock(nvml_device device, const char *setting, unsigned lowest, unsigned highest)
{
	char text[32];

	snprintf(text, sizeof(text), "%u %u", lowest, highest);
	return lowest > highest ? NVML_INVALID_ARGUMENT : keep(device, setting, text);
}

static bool is_graphics_clock(unsigned mhz)
{
	return mhz >= LOWEST_MHZ && mhz <= highest_beside(0) && !((mhz - LOWEST_MHZ) % STEP_MHZ);
}

nvml_result nvmlDeviceSetGpuLockedClocks(nvml_device device, unsigned lowest, unsigned highest)
{
	nvml_result result = enter_change(device, __func__);

	if (!result && (!is_graphics_clock(lowest) || !is_graphics_clock(highest)))
		result = NVML_INVALID_ARGUMENT;
	return result ? result : lock(device, "graphics", lowest, highest);
}

nvml_result nvmlDeviceSetMemoryLockedClocks(nvml_device device, unsigned lowest, unsigned highest)
{
	nvml_result result = enter_change(device, __func__);

	if (!result &&
	    (find_memory_clock(device, lowest) < 0 || find_memory_clock(device, highest) < 0))
		result = NVML_INVALID_ARGUMENT;
	return result ? result : lock(device, "memory", lowest, highest);
}

static nvml_result unlock(nvml_device device, const char *setting, const char *function)
{
	nvml_result result = enter_change(device, function);

	if (!result)
		unlink(file_of(device, setting).path);
	return result;
}

nvml_result nvmlDeviceResetGpuLockedClocks(nvml_device device)
{
	return unlock(device, "graphics", __func__);
}

nvml_result nvmlDeviceResetMemoryLockedClocks(nvml_device device)
{
	return unlock(device, "memory", __func__);
}

nvml_result nvmlDeviceGetPowerManagementLimit(nvml_device device, unsigned *milliwatts)
{
	ENTER(device, milliwatts);

	FILE *stream = fopen(file_of(device, "limit").path, "re");
	long long limit = script_number(device->gpu, "limit", 700000);
	char text[32];

	if (stream && fgets(text, sizeof(text), stream))
		limit = strtoll(text, NULL, 10);
	if (stream)
		fclose(stream);
	*milliwatts = (unsigned)limit;
	return limit < 0 ? NVML_NOT_SUPPORTED : NVML_OK;
}

static void get_bounds(nvml_device device, unsigned *lowest, unsigned *highest)
{
	*lowest = (unsigned)script_number(device->gpu, "lowest_limit", 200000);
	*highest = (unsigned)script_number(device->gpu, "highest_limit", 700000);
}

nvml_result nvmlDeviceGetPowerManagementLimitConstraints(nvml_device device, unsigned *lowest,
							 unsigned *highest)
{
	ENTER(device, lowest);
	get_bounds(device, lowest, highest);
	return NVML_OK;
}

nvml_result nvmlDeviceSetPowerManagementLimit(nvml_device device, unsigned milliwatts)
{
	nvml_result result = enter_change(device, __func__);
	unsigned lowest, highest;
	char text[32];

	if (result)
		return result;
	get_bounds(device, &lowest, &highest);
	if (milliwatts < lowest || milliwatts > highest)
		return NVML_INVALID_ARGUMENT;
	snprintf(text, sizeof(text), "%u", milliwatts);
	return script_number(device->gpu, "ignores_limit", 0) ? NVML_OK
							      : keep(device, "limit", text);
}
