/* SPDX-License-Identifier: MIT */
#include "nvidia_log.h"

#include <string.h>

#include "model/pci_address.h"
#include "numbers.h"
#include "util/text.h"

void nvidia_log_init(struct nvidia_log *log, struct reader *reader)
{
	*log = (struct nvidia_log){ .reader = reader };
	roster_init(&log->roster, reader);
	report_init(&log->gpu);
	report_init(&log->instance);
	report_init(&log->process);
}

void nvidia_log_release(struct nvidia_log *log)
{
	report_release(&log->gpu);
	roster_release(&log->roster);
}

/* From 610 on, a remark follows the version. */
void nvidia_log_take_driver_version(struct nvidia_log *log, const char *text)
{
	if (*text >= '0' && *text <= '9')
		text_copy(log->driver_version, min_u64(strcspn(text, " ") + 1, REPORT_TEXT_SIZE),
			  text);
}

void nvidia_log_begin_gpu(struct nvidia_log *log, const char *address)
{
	log->gpu.number[NUMBER_ADDRESS] = pci_address_parse(address);
	log->instances_seen = 0;
}

bool nvidia_log_take(struct nvidia_log *log, struct report *report, const struct meaning *meaning,
		     const char *name, char *text, size_t line)
{
	struct number_place place = {
		.line = line, .name = name, .unit = "", .point_is_decimal = true
	};

	if (!meaning || !*text)
		return true;
	if (meaning->role == ROLE_COMMAND && report == &log->process)
		text_copy(log->command, sizeof(log->command), text);
	if (!number_make_plain(text, meaning, &place, log->reader->refusal))
		return false;
	if (report_take(report, meaning, text, ""))
		return true;

	/* Any of NVML's messages may stand in place of a value. */
	if (meaning_is_essential(meaning) && !(*text >= 'A' && *text <= 'Z'))
		return refuse(log->reader->refusal, line, "'%.60s' is no value of %s", text, name);
	warn_at(log->reader, line, "'%.60s' is no value of %s", text, name);
	return true;
}

bool nvidia_log_end_instance(struct nvidia_log *log, size_t line)
{
	struct report *gpu = &log->gpu;
	int64_t *index = &log->instance.number[NUMBER_INDEX];

	if (*index < 0)
		*index = (int64_t)gpu->instance_count;
	if (*index >= MAX_PARTITIONS || (log->instances_seen >> *index & 1))
		return refuse(log->reader->refusal, line,
			      "MIG device %d comes twice or is beyond the limit of %d", (int)*index,
			      MAX_PARTITIONS);
	log->instances_seen |= UINT64_C(1) << *index;

	struct report *all = array_make_room(gpu->instances, gpu->instance_count, sizeof(*all));

	if (!all)
		return refuse_no_memory(log->reader->refusal);
	gpu->instances = all;
	all[gpu->instance_count++] = log->instance;
	report_init(&log->instance);
	return true;
}

/* The instances come before the processes. */
static int partition_of(const struct report *gpu, const struct report *process)
{
	const int64_t *ids = process->number;

	for (size_t i = 0; ids[NUMBER_GPU_INSTANCE] >= 0 && i < gpu->instance_count; i++) {
		const int64_t *own = gpu->instances[i].number;

		if (own[NUMBER_GPU_INSTANCE] == ids[NUMBER_GPU_INSTANCE] &&
		    own[NUMBER_COMPUTE_INSTANCE] == ids[NUMBER_COMPUTE_INSTANCE])
			return (int)own[NUMBER_INDEX];
	}
	return WHOLE_DEVICE;
}

bool nvidia_log_end_process(struct nvidia_log *log, size_t line)
{
	/* "C" computes, "M" does so through MPS, "G" draws and "O" is other; "+" joins them. */
	const char *type = log->process.text[TEXT_PROCESS_TYPE];
	struct listed_process process = {
		.pid = log->process.number[NUMBER_PID],
		.memory = readings_bytes(&log->process.readings, ACCEL_FIELD_MEMORY_USED),
		.partition = partition_of(&log->gpu, &log->process),
		.computes = !*type || strpbrk(type, "CM"),
	};
	bool added =
		process_list_add(&log->gpu.processes, process, log->command, log->reader, line);

	report_init(&log->process);
	*log->command = '\0';
	return added;
}

void nvidia_log_end_processes(struct nvidia_log *log, enum process_extent extent, const char *text)
{
	if (!*text || text_equal(text, "None"))
		log->gpu.processes.extent = extent;
}

/* A section that was saved with "-d" has only the address to go by. */
static bool is_same_gpu(const struct report *a, const struct report *b)
{
	const char *one = a->text[TEXT_UUID], *other = b->text[TEXT_UUID];

	return report_address(a) == report_address(b) &&
	       (!*one || !*other || text_equal(one, other));
}

bool nvidia_log_end_gpu(struct nvidia_log *log, size_t line)
{
	struct roster *roster = &log->roster;
	struct report *gpu = &log->gpu;

	memcpy(gpu->text[TEXT_DRIVER_VERSION], log->driver_version, REPORT_TEXT_SIZE);
	for (size_t i = 0; report_address(gpu) >= 0 && !gpu->lost && i < roster->count; i++) {
		size_t place = (roster->next + i) % roster->count;
		struct report *earlier = &roster->reports[place];

		if (!is_same_gpu(earlier, gpu))
			continue;

		/* A whole report replaces the earlier one, and a part of one adds to it. */
		if (*gpu->text[TEXT_UUID] && gpu->processes.extent != PROCESSES_UNKNOWN) {
			report_release(earlier);
			report_init(earlier);
		}
		report_update(earlier, gpu);
		roster->next = place + 1;
		return true;
	}
	return roster_add(roster, gpu, line);
}

bool nvidia_log_emit(struct nvidia_log *log)
{
	struct roster *roster = &log->roster;

	/* With -i the file holds only some GPUs, and then their order gives no index. */
	for (size_t i = 0; i < roster->count; i++)
		roster->reports[i].number[NUMBER_INDEX] =
			roster->count == log->attached ? (int64_t)i : -1;
	return roster_emit(roster);
}
