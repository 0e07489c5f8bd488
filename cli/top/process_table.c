/* SPDX-License-Identifier: MIT */
#include "process_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gauge.h"

const char *process_job(const struct accel_process *process)
{
	if (accel_process_get_job(process))
		return accel_process_get_job(process);
	return accel_process_get_pod(process) ? accel_process_get_pod(process)
					      : accel_process_get_container(process);
}

const char *process_command(const struct accel_process *process)
{
	const char *command = accel_process_get_command(process);

	return command && *command ? command : accel_process_get_name(process);
}

bool roster_descends(const struct roster *roster)
{
	return (roster->order == ORDER_UTILIZATION || roster->order == ORDER_MEMORY) !=
	       roster->reversed;
}

/* A process's place in one order: by the text if there is one, else by the number. */
struct rank {
	const char *text;
	double number;
};

static struct rank rank_of(const struct accel_process *process, enum order order)
{
	const struct accel_device *device = accel_process_get_device(process);
	int64_t memory = accel_process_get_memory(process);

	switch (order) {
	case ORDER_UTILIZATION:
		return (struct rank){ NULL, accel_process_get_utilization(process) };
	case ORDER_MEMORY:
		return (struct rank){ NULL, memory < 0 ? NAN : (double)memory };
	case ORDER_PID:
		return (struct rank){ NULL, accel_process_get_pid(process) };
	case ORDER_USER:
		return (struct rank){ accel_process_get_user(process), NAN };
	case ORDER_JOB:
		return (struct rank){ process_job(process), NAN };
	case ORDER_COMMAND:
		return (struct rank){ process_command(process), NAN };
	default:
		return (struct rank){ NULL, whole_index(device) };
	}
}

static bool is_unknown(struct rank rank)
{
	return !rank.text && isnan(rank.number);
}

struct entry {
	const struct accel_process *process;
	struct rank rank;
	size_t place; /* in the library's list, which settles ties */
};

/* The unknown come last, whichever way the rest runs. */
static int compare(const void *first, const void *second, void *roster)
{
	const struct entry *a = first, *b = second;
	int result = is_unknown(a->rank) - is_unknown(b->rank);

	if (result)
		return result;
	if (a->rank.text && b->rank.text)
		result = strverscmp(a->rank.text, b->rank.text);
	else
		result = (a->rank.number > b->rank.number) - (a->rank.number < b->rank.number);
	if (result)
		return roster_descends(roster) ? -result : result;
	return (a->place > b->place) - (a->place < b->place);
}

static bool passes(const struct accel_process *process, const char *filter)
{
	struct label pid = label_of("%d", accel_process_get_pid(process));
	const char *texts[] = { pid.text, accel_process_get_user(process), process_job(process),
				accel_process_get_name(process), process_command(process) };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (texts[i] && strcasestr(texts[i], filter))
			return true;
	return false;
}

static bool is_on(const struct rows *rows, const struct accel_process *process)
{

	for (size_t i = 0; rows->selection && i < rows->count; i++)
		if (same_device(rows->devices[i], accel_process_get_device(process)))
			return true;
	return !rows->selection;
}

static bool is_followed(const struct roster *roster, const struct accel_process *process)
{
	return accel_process_get_pid(process) == roster->followed_pid &&
	       !strcmp(device_label(accel_process_get_device(process)).text,
		       roster->followed_device.text);
}

void roster_update(struct roster *roster, const struct accel_processes *list,
		   const struct rows *rows)
{
	size_t total = 0;

	while (accel_processes_get(list, total))
		total++;

	struct entry *entries = must_have(calloc(total + 1, sizeof(*entries)));

	roster->count = roster->unfiltered_count = 0;
	for (size_t i = 0; i < total; i++) {
		const struct accel_process *process = accel_processes_get(list, i);

		if (!is_on(rows, process))
			continue;
		roster->unfiltered_count++;
		if (passes(process, roster->filter))
			entries[roster->count++] =
				(struct entry){ process, rank_of(process, roster->order), i };
	}
	qsort_r(entries, roster->count, sizeof(*entries), compare, roster);
	roster->processes = must_have(reallocarray(roster->processes, total + 1, sizeof(void *)));
	roster->cursor = MIN(roster->cursor, roster->count ? roster->count - 1 : 0);
	for (size_t i = 0; i < roster->count; i++) {
		roster->processes[i] = entries[i].process;
		if (is_followed(roster, entries[i].process))
			roster->cursor = i;
	}
	free(entries);
}

void roster_move(struct roster *roster, int steps)
{
	if (!roster->count)
		return;
	roster->cursor = (size_t)MAX(0, MIN((int)roster->cursor + steps, (int)roster->count - 1));

	const struct accel_process *process = roster->processes[roster->cursor];

	roster->followed_pid = accel_process_get_pid(process);
	roster->followed_device = device_label(accel_process_get_device(process));
}

void roster_free(struct roster *roster)
{
	free(roster->processes);
}
