/* SPDX-License-Identifier: MIT */
/* Finding the processes that have device files open, without searching all of them every time. */
#include "host/linux/descriptors.h"
#include "host/record.h"
#include "model/process_reply.h"
#include "util/text.h"

#define SEARCH_PERIOD (4 * SECOND)
#define MAX_TRUSTED_PERIODS 16

struct searched_process {
	struct descriptors open;
	uint64_t inode;	       /* of its directory; the next process with this PID has another */
	uint64_t period;       /* the one in which it was last searched */
	uint64_t cpu_time;     /* just before that search, or 0 if it is unknown */
	uint64_t rescan_until; /* a new process is about to open its devices, if it ever will */
};

/* Each process's periods begin at another moment, so that every search does an even share. */
static uint64_t period_of(int pid, uint64_t now)
{
	uint64_t phase = (uint64_t)((uint32_t)pid * 2654435761U) * SEARCH_PERIOD >> 32;

	return (now + phase) / SEARCH_PERIOD + 1;
}

static int compare_pids(const void *left, const void *right)
{
	const struct searched_process *a = left, *b = right;

	return (a->open.pid > b->open.pid) - (a->open.pid < b->open.pid);
}

static int list_processes(const struct search *search, struct holder_cache *found)
{
	struct dir_reader *directory;
	struct dir_entry entry;
	int result = dir_reader_open(file_open_at(search->proc, ".", OPEN_DIRECTORY), &directory);

	if (result)
		return result;
	while (!result && dir_reader_next(directory, &entry)) {
		int pid = text_numbered(entry.name, "");

		if (pid <= 0 || pid > MAX_PID)
			continue;

		struct searched_process *items =
			array_make_room(found->items, found->count, sizeof(*items));

		if (items) {
			found->items = items;
			items[found->count++] =
				(struct searched_process){ .open.pid = pid, .inode = entry.id };
		}
		result = items ? 0 : -ERR_NOMEM;
	}
	dir_reader_close(directory);
	if (!found->count)
		return result ? result : -ERR_NOENT;
	qsort(found->items, found->count, sizeof(*found->items), compare_pids);
	return result;
}

static uint64_t cpu_time_of(const struct search *search, int pid)
{
	return search->has_our_pids ? process_cpu_time(pid) : 0;
}

/*
 * A process that has not run has opened nothing. Another that shares its descriptors may have,
 * which is rare, so now and then it is searched all the same.
 */
static bool is_due(const struct search *search, const struct searched_process *known,
		   uint64_t period)
{
	return known->period != period &&
	       (!known->cpu_time ||
		(period + (uint64_t)known->open.pid) % MAX_TRUSTED_PERIODS == 0 ||
		known->cpu_time != cpu_time_of(search, known->open.pid));
}

static int refresh(const struct search *search, struct holder_cache *earlier,
		   struct searched_process *process, uint64_t now)
{
	struct searched_process *known = NULL;

	if (earlier->count)
		known = bsearch(process, earlier->items, earlier->count, sizeof(*known),
				compare_pids);

	bool is_same = known && known->inode == process->inode;

	if (known) {
		process->open.numbers = known->open.numbers;
		known->open.numbers = (struct buffer){ 0 };
	}
	process->period = period_of(process->open.pid, now);

	/* Only a new PID counts as new: the inode also changes when memory is short. */
	if (known)
		process->rescan_until = known->rescan_until;
	else if (earlier->count)
		process->rescan_until = now + SEARCH_PERIOD;
	if (is_same && now >= known->rescan_until && !is_due(search, known, process->period) &&
	    search_is_unchanged(search, &known->open)) {
		process->cpu_time = known->cpu_time;
		process->open.open_fds = known->open.open_fds;
		known->open.open_fds = (struct open_fds){ 0 };
		return 0;
	}
	if (search_finds_none(search, process->open.pid))
		return 0;
	process->cpu_time = cpu_time_of(search, process->open.pid);

	int result = search_process(search, &process->open);

	/* Any other failure is that of a process that has just ended. */
	return result == -ERR_NOMEM || result == -ERR_MFILE || result == -ERR_NFILE ? result : 0;
}

void holder_cache_forget(struct holder_cache *cache)
{
	for (size_t i = 0; i < cache->count; i++) {
		free(cache->items[i].open.open_fds.items);
		buffer_release(&cache->items[i].open.numbers);
	}
	free(cache->items);
	*cache = (struct holder_cache){ 0 };
}

static int search_all(const struct search *search, struct holder_cache *cache,
		      struct open_fds *open_fds)
{
	struct holder_cache found = { 0 };
	uint64_t now = clock_now();
	int result = list_processes(search, &found);

	/* With hidepid=2, others' processes are not even listed. */
	open_fds->some_denied |= found.count && search->is_real && found.items[0].open.pid != 1;
	for (size_t i = 0; !result && i < found.count; i++) {
		const struct open_fds *held = &found.items[i].open.open_fds;

		result = refresh(search, cache, &found.items[i], now);
		open_fds->some_denied |= held->some_denied;
		for (size_t k = 0; !result && k < held->count; k++)
			result = open_fds_add(open_fds, held->items[k]);
	}
	holder_cache_forget(cache);
	*cache = found;
	if (result)
		holder_cache_forget(cache);
	return result;
}

static int search_one(const struct search *search, int pid, struct open_fds *open_fds)
{
	struct descriptors process = { .pid = pid };
	int result = search_process(search, &process);

	*open_fds = process.open_fds;
	buffer_release(&process.numbers);
	return result;
}

static int replay(struct capture_entry *replayed, const struct name_list *device_files,
		  struct open_fds *open_fds)
{
	int result = 0;

	if (replayed->result)
		result = replayed->result == -ERR_NOENT ? -ERR_NOENT : NOT_RECORDED;
	open_fds->some_denied |= values_take(&replayed->values).number != 0;
	for (struct value pid; !result && (pid = values_take(&replayed->values)).type;) {
		int64_t fd = values_take(&replayed->values).number;
		const char *path = values_take(&replayed->values).bytes;

		if (pid.number <= 0 || pid.number > MAX_PID || fd < 0 || fd > INT32_MAX)
			continue;
		for (size_t i = 0; !result && i < device_files->count; i++)
			if (text_equal(device_files->names[i], path))
				result = open_fds_add(open_fds,
						      (struct open_fd){ .pid = (int)pid.number,
									.fd = (int)fd,
									.file = i });
	}
	return result;
}

/* Searches all processes if there is a cache, and otherwise the one. */
static int find(struct host *host, struct strbuf key, struct holder_cache *cache, int pid,
		const struct name_list *device_files, struct open_fds *open_fds)
{
	struct buffer values = { 0 };
	struct capture_entry replayed;
	struct search search = { .host = host, .device_files = device_files, .proc = NO_HANDLE };

	if (host_replay(host, key.text, &replayed))
		return replay(&replayed, device_files, open_fds);

	int result = search_begin(&search);

	if (!result) {
		if (cache)
			result = search_all(&search, cache, open_fds);
		else
			result = search_one(&search, pid, open_fds);
		file_close(search.proc);
	}
	if (!host_is_recording(host))
		return result;
	values_put_number(&values, open_fds->some_denied);
	for (size_t i = 0; i < open_fds->count; i++) {
		values_put_number(&values, open_fds->items[i].pid);
		values_put_number(&values, open_fds->items[i].fd);
		values_put_text(&values, device_files->names[open_fds->items[i].file]);
	}
	host_record(host, ENTRY_RESULT, key.text, result, &values);
	return result;
}

int host_find_holders(struct host *host, struct holder_cache *cache,
		      const struct name_list *device_files, struct open_fds *open_fds)
{
	return find(host, strfmt("holders"), cache, 0, device_files, open_fds);
}

int host_find_clients(struct host *host, struct holder_cache *cache,
		      const struct name_list *device_files, struct open_fds *open_fds)
{
	return find(host, strfmt("holders %s", device_files->names[0]), cache, 0, device_files,
		    open_fds);
}

int host_find_open_fds(struct host *host, int pid, const struct name_list *device_files,
		       struct open_fds *open_fds)
{
	return find(host, strfmt("holdings %d", pid), NULL, pid, device_files, open_fds);
}
