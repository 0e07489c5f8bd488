/* SPDX-License-Identifier: MIT */
/*
 * Locked clocks and the power limit. NVML cannot report a lock, so a clock holds nothing and is
 * restored by a reset. A power limit holds its microwatts.
 */
#include "model/setting.h"
#include "sources/nvml/nvml.h"

#define MOST_MEMORY_CLOCKS 64
#define MOST_GRAPHICS_CLOCKS 1024
#define MILLIWATT (WATT / 1000)

static enum accel_status judge_clocks(struct nvml_task *task, nvml_result result,
				      const unsigned *clocks, unsigned count, unsigned capacity)
{
	enum accel_status status = nvml_judge(task, result);
	bool sound = count <= capacity;

	if (status != ACCEL_STATUS_FRESH)
		return status;
	for (unsigned i = 0; sound && i < count; i++)
		sound = clocks[i] && clocks[i] <= HIGHEST_MHZ;
	if (sound)
		return count ? ACCEL_STATUS_FRESH : ACCEL_STATUS_UNSUPPORTED;
	nvml_report_nonsense(task);
	return ACCEL_STATUS_UNAVAILABLE;
}

static enum accel_status get_memory_clocks(struct nvml_task *task,
					   unsigned clocks[MOST_MEMORY_CLOCKS], unsigned *count)
{
	*count = MOST_MEMORY_CLOCKS;

	nvml_result result = NVML_CALL(task, nvmlDeviceGetSupportedMemoryClocks, task->gpu->handle,
				       count, clocks);

	return judge_clocks(task, result, clocks, *count, MOST_MEMORY_CLOCKS);
}

static enum accel_status emit_graphics_clocks(struct nvml_task *task, unsigned memory_mhz)
{
	unsigned clocks[MOST_GRAPHICS_CLOCKS] = { 0 }, count = MOST_GRAPHICS_CLOCKS;
	nvml_result result = NVML_CALL(task, nvmlDeviceGetSupportedGraphicsClocks,
				       task->gpu->handle, memory_mhz, &count, clocks);
	enum accel_status status = judge_clocks(task, result, clocks, count, MOST_GRAPHICS_CLOCKS);

	for (unsigned i = 0; status == ACCEL_STATUS_FRESH && i < count; i++)
		emit_choice(task->sink, ACCEL_SETTING_GRAPHICS_CLOCK, clocks[i], memory_mhz);
	return status;
}

static void offer_clock(struct nvml_task *task, enum accel_setting setting, nvml_clock clock,
			enum accel_status status)
{
	struct offer offer = offer_of(status);
	unsigned mhz = 0;

	if (!task->lost && NVML_ASK(task, nvmlDeviceGetClockInfo, task->gpu->handle, clock, &mhz))
		offer.current = mhz;
	emit_offer(task->sink, setting, &offer, &(struct held){ 0 });
}

static void offer_clocks(struct nvml_task *task)
{
	unsigned clocks[MOST_MEMORY_CLOCKS] = { 0 }, count;
	enum accel_status memory = get_memory_clocks(task, clocks, &count), graphics = memory;

	for (unsigned i = 0; memory == ACCEL_STATUS_FRESH && i < count && !task->lost; i++) {
		enum accel_status status = emit_graphics_clocks(task, clocks[i]);

		emit_choice(task->sink, ACCEL_SETTING_MEMORY_CLOCK, clocks[i], 0);
		if (!i || status == ACCEL_STATUS_FRESH)
			graphics = status;
	}
	offer_clock(task, ACCEL_SETTING_GRAPHICS_CLOCK, NVML_CORE_CLOCK, graphics);
	offer_clock(task, ACCEL_SETTING_MEMORY_CLOCK, NVML_MEMORY_CLOCK, memory);
}

/* The limit that was set, and not the enforced one, which other limiters may have lowered. */
static nvml_result get_limit(struct nvml_task *task, int64_t *microwatts)
{
	unsigned milliwatts = 0;
	nvml_result result =
		NVML_CALL(task, nvmlDeviceGetPowerManagementLimit, task->gpu->handle, &milliwatts);

	*microwatts = result ? -1 : milliwatts * MILLIWATT;
	return result;
}

static void offer_limit(struct nvml_task *task)
{
	struct offer offer = offer_of(ACCEL_STATUS_FRESH);
	unsigned lowest = 0, highest = 0;

	offer.status = nvml_judge(task, get_limit(task, &offer.current));
	if (offer.status == ACCEL_STATUS_FRESH)
		offer.status = nvml_judge(
			task, NVML_CALL(task, nvmlDeviceGetPowerManagementLimitConstraints,
					task->gpu->handle, &lowest, &highest));
	if (offer.status == ACCEL_STATUS_FRESH &&
	    (lowest > highest || highest * MILLIWATT > HIGHEST_MICROWATTS ||
	     offer.current > HIGHEST_MICROWATTS)) {
		nvml_report_nonsense(task);
		offer.status = ACCEL_STATUS_UNAVAILABLE;
	}
	offer.lowest = lowest * MILLIWATT;
	offer.highest = highest * MILLIWATT;
	offer.grain = MILLIWATT;
	emit_offer(task->sink, ACCEL_SETTING_POWER_LIMIT, &offer,
		   &(struct held){ { offer.current } });
}

void nvml_inquire_settings(struct nvml_task *task)
{
	offer_clocks(task);
	offer_limit(task);
}

static enum outcome judge_change(struct nvml_task *task, nvml_result result)
{
	if (result == NVML_OK)
		return OUTCOME_DONE;
	if (result == NVML_NO_PERMISSION)
		emit_problem(task->sink, ACCEL_ERROR_DENIED, task->function, result,
			     "%s needs root (in a container, CAP_SYS_ADMIN)", task->function);
	else if (result == NVML_NOT_SUPPORTED || result == NVML_FUNCTION_NOT_FOUND)
		emit_problem(task->sink, ACCEL_ERROR_UNMET, task->function, result,
			     "%s is not supported by this card or its driver", task->function);
	else if (result == NVML_GPU_IS_LOST)
		nvml_judge(task, result);
	else
		nvml_report(task, ACCEL_ERROR_DRIVER, result);
	return result == NVML_NO_PERMISSION || nvml_is_unsupported(result) ? OUTCOME_REFUSED
									   : OUTCOME_FAILED;
}

static enum outcome set_limit(struct nvml_task *task, int64_t microwatts)
{
	int64_t now;

	if (!get_limit(task, &now) && now == microwatts)
		return OUTCOME_DONE;

	enum outcome outcome = judge_change(task, NVML_CALL(task, nvmlDeviceSetPowerManagementLimit,
							    task->gpu->handle,
							    (unsigned)(microwatts / MILLIWATT)));

	if (outcome != OUTCOME_DONE)
		return outcome;
	if (judge_change(task, get_limit(task, &now)) != OUTCOME_DONE)
		return OUTCOME_FAILED;
	if (llabs(now - microwatts) < WATT)
		return OUTCOME_DONE;
	emit_problem(task->sink, ACCEL_ERROR_DRIVER, task->function, NO_NATIVE_CODE,
		     "the limit reads back as %u W", (unsigned)(now / WATT));
	return OUTCOME_FAILED;
}

/* A card that has one memory clock runs at it, whether or not it takes a lock. */
static enum outcome lock_memory(struct nvml_task *task, unsigned mhz)
{
	unsigned clocks[MOST_MEMORY_CLOCKS] = { 0 }, count;
	bool has_one = get_memory_clocks(task, clocks, &count) == ACCEL_STATUS_FRESH && count == 1;
	nvml_result result =
		NVML_CALL(task, nvmlDeviceSetMemoryLockedClocks, task->gpu->handle, mhz, mhz);

	return has_one && result == NVML_NOT_SUPPORTED ? OUTCOME_DONE : judge_change(task, result);
}

void nvml_inquire_tune(struct nvml_task *task, const int64_t *numbers)
{
	unsigned mhz = (unsigned)numbers[1];
	enum outcome outcome;

	if (numbers[0] == ACCEL_SETTING_POWER_LIMIT)
		outcome = set_limit(task, numbers[1]);
	else if (numbers[0] == ACCEL_SETTING_MEMORY_CLOCK)
		outcome = lock_memory(task, mhz);
	else
		outcome = judge_change(task, NVML_CALL(task, nvmlDeviceSetGpuLockedClocks,
						       task->gpu->handle, mhz, mhz));
	emit_outcome(task->sink, outcome);
}

void nvml_inquire_restore(struct nvml_task *task, const int64_t *numbers)
{
	if (numbers[0] == ACCEL_SETTING_POWER_LIMIT) {
		emit_outcome(task->sink, set_limit(task, held_unpack(numbers).numbers[0]));
		return;
	}

	nvml_result result =
		numbers[0] == ACCEL_SETTING_MEMORY_CLOCK
			? NVML_CALL(task, nvmlDeviceResetMemoryLockedClocks, task->gpu->handle)
			: NVML_CALL(task, nvmlDeviceResetGpuLockedClocks, task->gpu->handle);

	/* Where there are no locks, there is none to lift. */
	emit_outcome(task->sink, result == NVML_NOT_SUPPORTED || result == NVML_FUNCTION_NOT_FOUND
					 ? OUTCOME_DONE
					 : judge_change(task, result));
}
