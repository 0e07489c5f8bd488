/* SPDX-License-Identifier: MIT */
/* Finding who holds device nodes, by the text of the links in /proc/PID/fd. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "host/confine.h"
#include "host/proc.h"
#include "host/process.h"
#include "host/record.h"
#include "host/state.h"
#include "host/system.h"
#include "model/process_reply.h"
#include "model/text.h"

#define PROC_MAGIC_NUMBER 0x9fa0
#define DRM_MAJOR 226
#define FIRST_RENDER_MINOR 128

#define OTHER_FILE (-ENODEV)
#define SEARCH_PERIOD (4 * SECOND)
#define LONGEST_TRUST 16 /* periods */

struct searched_process {
	int pid;
	uint64_t inode;	       /* of its directory; the next process with this PID has another */
	uint64_t period;       /* the one in which it was last searched */
	uint64_t cpu_time;     /* just before that search, or 0 if it is unknown */
	uint64_t young_until;  /* a new process is about to open its devices, if it ever will */
	struct buffer numbers; /* of all its descriptors, as ints */
	struct holdings holdings;
};

struct search {
	struct host *host;
	const struct name_list *nodes;
	int proc;
	bool is_real; /* and not a copy */
	bool has_our_pids;
};

static int search_begin(struct search *search)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC, root = search->host->root_fd;
	struct statfs system;

	search->proc = root < 0 ? open("/proc", flags) : open_in_root(root, "/proc", flags);
	if (search->proc < 0)
		return root < 0 ? -errno : search->proc;
	search->is_real = !fstatfs(search->proc, &system) && system.f_type == PROC_MAGIC_NUMBER;

	char self[16] = "";

	search->has_our_pids = search->is_real && root < 0 &&
			       readlinkat(search->proc, "self", self, sizeof(self) - 1) > 0 &&
			       text_numbered(self, "") == process_id();
	return 0;
}

static int open_descriptors(const struct search *search, int pid)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	if (!search->is_real && search->host->root_fd >= 0)
		return open_in_root(search->host->root_fd, path, flags);

	int fd = openat(search->proc, path + strlen("/proc/"), flags);

	return fd < 0 ? -errno : fd;
}

/* A container can be given a DRM node under another's name, which its minor gives away. */
static void find_true_name(int directory, const char *name, char *target, size_t size)
{
	struct stat node;

	if (!fstatat(directory, name, &node, 0) && S_ISCHR(node.st_mode) &&
	    major(node.st_rdev) == DRM_MAJOR)
		snprintf(target, size, "/dev/dri/%s%u",
			 minor(node.st_rdev) < FIRST_RENDER_MINOR ? "card" : "renderD",
			 minor(node.st_rdev));
}

/* The place of the descriptor's node among those asked about, OTHER_FILE or an errno. */
static ssize_t find_node(const struct search *search, int directory, const char *name)
{
	char target[96];
	ssize_t length = readlinkat(directory, name, target, sizeof(target) - 1);

	if (length < 0)
		return -errno;
	target[length] = '\0';
	if (!text_after(target, "/dev/"))
		return OTHER_FILE;

	char *suffix = strstr(target, " (deleted)");

	if (suffix)
		*suffix = '\0';
	if (search->is_real && text_after(target, "/dev/dri/"))
		find_true_name(directory, name, target, sizeof(target));
	for (size_t i = 0; i < search->nodes->count; i++)
		if (!strcmp(search->nodes->names[i], target))
			return (ssize_t)i;
	return OTHER_FILE;
}

static ssize_t find_numbered_node(const struct search *search, int directory, int number)
{
	char name[16];

	snprintf(name, sizeof(name), "%d", number);
	return find_node(search, directory, name);
}

static int add_holding(struct holdings *holdings, struct holding holding)
{
	struct holding *items = array_make_room(holdings->items, holdings->count, sizeof(*items));

	if (!items)
		return -ENOMEM;
	holdings->items = items;
	items[holdings->count++] = holding;
	return 0;
}

static bool is_denial(ssize_t result)
{
	return result == -EACCES || result == -EPERM;
}

/*
 * Listing the descriptors costs a third of a search. Since Linux 6.2 the directory's size counts
 * them, so that can be saved if they are as many as before, and all still there. False if not.
 */
static bool search_by_number(const struct search *search, int directory,
			     struct searched_process *process)
{
	const int *numbers = (const void *)process->numbers.data;
	size_t count = process->numbers.size / sizeof(*numbers);
	struct stat status;

	if (!search->is_real || !count || fstat(directory, &status) ||
	    status.st_size != (off_t)count)
		return false;
	for (size_t i = 0; i < count; i++) {
		ssize_t node = find_numbered_node(search, directory, numbers[i]);

		if (node != OTHER_FILE &&
		    (node < 0 ||
		     add_holding(&process->holdings,
				 (struct holding){ process->pid, numbers[i], (size_t)node }))) {
			process->holdings.count = 0;
			return false;
		}
	}
	return true;
}

/* It takes the directory over. */
static int search_by_listing(const struct search *search, int fd, struct searched_process *process)
{
	DIR *directory = fdopendir(fd);
	int result = 0;

	process->numbers.size = 0;
	if (!directory) {
		close(fd);
		return -ENOMEM;
	}
	for (const struct dirent *entry; !result && (entry = readdir(directory));) {
		int number = text_numbered(entry->d_name, "");

		if (number < 0)
			continue;

		ssize_t node = find_node(search, fd, entry->d_name);

		if (is_denial(node)) {
			process->holdings.some_denied = true;
			break;
		}
		if (node >= 0)
			result =
				add_holding(&process->holdings,
					    (struct holding){ process->pid, number, (size_t)node });
		buffer_append(&process->numbers, &number, sizeof(number));
	}
	closedir(directory);
	return result;
}

static int search_process(const struct search *search, struct searched_process *process)
{
	int fd = open_descriptors(search, process->pid);

	process->holdings.some_denied = is_denial(fd);
	if (fd < 0)
		return is_denial(fd) ? 0 : fd;
	if (!search_by_number(search, fd, process))
		return search_by_listing(search, fd, process);
	close(fd);
	return 0;
}

static bool still_holds(const struct search *search, const struct searched_process *process)
{
	if (!process->holdings.count)
		return true;

	int fd = open_descriptors(search, process->pid);
	bool same = fd >= 0;

	for (size_t i = 0; same && i < process->holdings.count; i++) {
		const struct holding *holding = &process->holdings.items[i];

		same = find_numbered_node(search, fd, holding->fd) == (ssize_t)holding->node;
	}
	if (fd >= 0)
		close(fd);
	return same;
}

/* Each process's periods begin at another moment, so that every search does an even share. */
static uint64_t period_of(int pid, uint64_t now)
{
	uint64_t phase = (uint64_t)((uint32_t)pid * 2654435761U) * SEARCH_PERIOD >> 32;

	return (now + phase) / SEARCH_PERIOD + 1;
}

static int compare_pids(const void *left, const void *right)
{
	const struct searched_process *a = left, *b = right;

	return (a->pid > b->pid) - (a->pid < b->pid);
}

static int list_processes(const struct search *search, struct holder_cache *found)
{
	int fd = fcntl(search->proc, F_DUPFD_CLOEXEC, 0), result = fd < 0 ? -errno : 0;
	DIR *directory = result ? NULL : fdopendir(fd);

	if (!directory) {
		if (fd >= 0)
			close(fd);
		return result ? result : -ENOMEM;
	}
	for (const struct dirent *entry; !result && (entry = readdir(directory));) {
		int pid = text_numbered(entry->d_name, "");

		if (pid <= 0 || pid > LARGEST_PID)
			continue;

		struct searched_process *items =
			array_make_room(found->items, found->count, sizeof(*items));

		if (items) {
			found->items = items;
			items[found->count++] =
				(struct searched_process){ .pid = pid, .inode = entry->d_ino };
		}
		result = items ? 0 : -ENOMEM;
	}
	closedir(directory);
	if (!found->count)
		return result ? result : -ENOENT;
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
	       (!known->cpu_time || (period + (uint64_t)known->pid) % LONGEST_TRUST == 0 ||
		known->cpu_time != cpu_time_of(search, known->pid));
}

static int refresh(const struct search *search, struct holder_cache *earlier,
		   struct searched_process *process, uint64_t now)
{
	struct searched_process *known = earlier->count
						 ? bsearch(process, earlier->items, earlier->count,
							   sizeof(*known), compare_pids)
						 : NULL;
	bool is_same = known && known->inode == process->inode;

	if (known) {
		process->numbers = known->numbers;
		known->numbers = (struct buffer){ 0 };
	}
	process->period = period_of(process->pid, now);

	/* A directory gets a new inode too when memory is short, so that makes nobody young. */
	process->young_until = known		? known->young_until
			       : earlier->count ? now + SEARCH_PERIOD
						: 0;
	if (is_same && now >= known->young_until && !is_due(search, known, process->period) &&
	    still_holds(search, known)) {
		process->cpu_time = known->cpu_time;
		process->holdings = known->holdings;
		known->holdings = (struct holdings){ 0 };
		return 0;
	}
	process->cpu_time = cpu_time_of(search, process->pid);

	int result = search_process(search, process);

	/* Any other failure is that of a process that has just ended. */
	return result == -ENOMEM || result == -EMFILE || result == -ENFILE ? result : 0;
}

void holder_cache_forget(struct holder_cache *cache)
{
	for (size_t i = 0; i < cache->count; i++) {
		free(cache->items[i].holdings.items);
		buffer_release(&cache->items[i].numbers);
	}
	free(cache->items);
	*cache = (struct holder_cache){ 0 };
}

static int search_all(const struct search *search, struct holder_cache *cache,
		      struct holdings *holdings)
{
	struct holder_cache found = { 0 };
	uint64_t now = clock_now();
	int result = list_processes(search, &found);

	/* With hidepid=2, others' processes are not even listed. */
	holdings->some_denied |= !result && search->is_real && found.items[0].pid != 1;
	for (size_t i = 0; !result && i < found.count; i++) {
		const struct holdings *held = &found.items[i].holdings;

		result = refresh(search, cache, &found.items[i], now);
		holdings->some_denied |= held->some_denied;
		for (size_t k = 0; !result && k < held->count; k++)
			result = add_holding(holdings, held->items[k]);
	}
	holder_cache_forget(cache);
	*cache = found;
	if (result)
		holder_cache_forget(cache);
	return result;
}

static int search_one(const struct search *search, int pid, struct holdings *holdings)
{
	struct searched_process process = { .pid = pid };
	int result = search_process(search, &process);

	*holdings = process.holdings;
	buffer_release(&process.numbers);
	return result;
}

static int replay(struct entry *replayed, const struct name_list *nodes, struct holdings *holdings)
{
	int result = !replayed->result ? 0 : replayed->result == -ENOENT ? -ENOENT : NOT_RECORDED;

	holdings->some_denied |= values_take(&replayed->values).number != 0;
	for (struct value pid; !result && (pid = values_take(&replayed->values)).type;) {
		int64_t fd = values_take(&replayed->values).number;
		const char *node = values_take(&replayed->values).bytes;

		if (pid.number <= 0 || pid.number > LARGEST_PID || fd < 0 || fd > INT32_MAX)
			continue;
		for (size_t i = 0; !result && i < nodes->count; i++)
			if (text_equal(nodes->names[i], node))
				result = add_holding(
					holdings, (struct holding){ (int)pid.number, (int)fd, i });
	}
	return result;
}

/* Searches all processes if there is a cache, and otherwise the one. */
static int find(struct host *host, struct holder_cache *cache, int pid,
		const struct name_list *nodes, struct holdings *holdings)
{
	struct path key = cache ? path_of("holders") : path_of("holdings %d", pid);
	struct buffer values = { 0 };
	struct entry replayed;
	struct search search = { host, nodes, .proc = -1 };

	if (host_ask(host, key.text, &replayed))
		return replay(&replayed, nodes, holdings);

	int result = search_begin(&search);

	if (!result) {
		result = cache ? search_all(&search, cache, holdings)
			       : search_one(&search, pid, holdings);
		close(search.proc);
	}
	if (!host_is_recording(host))
		return result;
	values_put_number(&values, holdings->some_denied);
	for (size_t i = 0; i < holdings->count; i++) {
		values_put_number(&values, holdings->items[i].pid);
		values_put_number(&values, holdings->items[i].fd);
		values_put_text(&values, nodes->names[holdings->items[i].node]);
	}
	host_answer(host, ENTRY_ANSWER, key.text, result, &values);
	return result;
}

int host_find_holders(struct host *host, struct holder_cache *cache, const struct name_list *nodes,
		      struct holdings *holdings)
{
	return find(host, cache, 0, nodes, holdings);
}

int host_find_holdings(struct host *host, int pid, const struct name_list *nodes,
		       struct holdings *holdings)
{
	return find(host, NULL, pid, nodes, holdings);
}
