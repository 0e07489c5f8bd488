/* SPDX-License-Identifier: MIT */
#include "script.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char script[1 << 16];
static const char *lines[sizeof(script) / 2]; /* sorted, since a large machine has many */
static size_t line_count;
static struct stat loaded;
static atomic_bool has_script;

static const char *directory;

static void locate(char *path, size_t size, const char *suffix)
{
	snprintf(path, size, "%s/%s%s", directory, script_name, suffix);
}

/* By what comes before the "=". Of equal keys the first counts. */
static int compare_lines(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	int order = strncmp(a, b, strcspn(a, "=") + 1);

	return order ? order : (a > b) - (a < b);
}

static void sort_lines(void)
{
	char *rest = script;

	line_count = 0;
	for (const char *line; (line = strsep(&rest, "\n"));)
		if (*line)
			lines[line_count++] = line;
	qsort(lines, line_count, sizeof(*lines), compare_lines);
}

static void reload(void)
{
	char path[512];
	struct stat now;

	if (!directory)
		return;
	locate(path, sizeof(path), "");
	pthread_mutex_lock(&lock);
	if (!stat(path, &now) && (now.st_ino != loaded.st_ino || now.st_size != loaded.st_size ||
				  now.st_mtim.tv_nsec != loaded.st_mtim.tv_nsec)) {
		int fd = open(path, O_RDONLY | O_CLOEXEC);
		ssize_t size = fd < 0 ? 0 : read(fd, script, sizeof(script) - 1);

		script[size > 0 ? size : 0] = '\0';
		sort_lines();
		loaded = now;
		has_script = true;
		if (fd >= 0)
			close(fd);
	}
	pthread_mutex_unlock(&lock);
}

static const char *find(const char *device, const char *key)
{
	static _Thread_local char value[512];
	char start[128];
	size_t length = (size_t)snprintf(start, sizeof(start), "%s.%s=", device, key), low = 0;

	pthread_mutex_lock(&lock);
	for (size_t high = line_count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (strncmp(lines[middle], start, length) < 0)
			low = middle + 1;
		else
			high = middle;
	}

	bool found = low < line_count && !strncmp(lines[low], start, length);

	if (found)
		snprintf(value, sizeof(value), "%s", lines[low] + length);
	pthread_mutex_unlock(&lock);
	return found ? value : NULL;
}

bool script_exists(void)
{
	return has_script;
}

const char *script_text(int device, const char *key, const char *fallback)
{
	char number[16];

	if (!has_script)
		return fallback;
	snprintf(number, sizeof(number), "%d", device);

	const char *value = find(number, key);

	if (!value)
		value = find("*", key);
	return value ? value : fallback;
}

long long script_number(int device, const char *key, long long fallback)
{
	const char *text = script_text(device, key, NULL);

	return text ? strtoll(text, NULL, 0) : fallback;
}

static void log_call(int device, const char *function)
{
	char path[512];

	locate(path, sizeof(path), ".log");

	int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);

	if (fd >= 0) {
		dprintf(fd, "%d %d %s\n", (int)getpid(), device, function);
		close(fd);
	}
}

void script_refuse(const char *why)
{
	log_call(NO_DEVICE, "MISUSE");
	log_call(NO_DEVICE, why);
	_exit(99);
}

static const char *fault_of(int device, const char *function)
{
	const char *fault = script_text(device, function, NULL);

	return fault || device == NO_DEVICE ? fault : script_text(device, "*", NULL);
}

/* Closing the descriptor releases the lock, and so does the end of the process. */
static int lock_for_all_processes(void)
{
	char path[512];

	locate(path, sizeof(path), ".lock");

	int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0644);

	if (fd < 0)
		script_refuse("no-lock-file");
	while (flock(fd, LOCK_EX) && errno == EINTR)
		continue;
	return fd;
}

/* A signal does not shorten a driver's call. */
static void sleep_for(double milliseconds)
{
	long long nanoseconds = (long long)(milliseconds * 1e6);
	struct timespec left = { .tv_sec = nanoseconds / 1000000000,
				 .tv_nsec = nanoseconds % 1000000000 };

	while (nanoseconds && nanosleep(&left, &left) && errno == EINTR)
		continue;
}

static double delay_of(int device, const char *function)
{
	char key[112];

	if (!has_script)
		return 0;
	snprintf(key, sizeof(key), "delay_%s", function);

	const char *text = script_text(device, key, NULL);

	return strtod(text ? text : script_text(device, "delay", "0"), NULL);
}

static void delay_call(int device, const char *function)
{
	static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;
	double milliseconds = delay_of(device, function);
	const char *kind = script_text(NO_DEVICE, "lock", "process");

	if (!strcmp(kind, "machine")) {
		int fd = lock_for_all_processes();

		sleep_for(milliseconds);
		close(fd);
	} else if (!strcmp(kind, "none")) {
		sleep_for(milliseconds);
	} else if (milliseconds > 0) {
		pthread_mutex_lock(&process_lock);
		sleep_for(milliseconds);
		pthread_mutex_unlock(&process_lock);
	}
}

static void read_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char byte;

	if (fd < 0 || read(fd, &byte, 1) < 0)
		script_refuse("no-file-to-read");
	close(fd);
}

int script_enter(int device, const char *function)
{
	const char *fault;

	reload();
	if (script_number(NO_DEVICE, "log", 0))
		log_call(device, function);
	delay_call(device, function);
	while ((fault = fault_of(device, function)) && !strcmp(fault, "hang")) {
		usleep(5000);
		reload();
	}
	if (!fault)
		return 0;
	if (!strncmp(fault, "read:", 5))
		read_file(fault + 5);
	if (!strcmp(fault, "crash"))
		raise(SIGSEGV);
	if (!strcmp(fault, "abort"))
		abort();
	if (!strcmp(fault, "exit"))
		exit(7);
	if (!strcmp(fault, "_exit"))
		_exit(7);
	if (!strcmp(fault, "noise")) {
		dprintf(STDOUT_FILENO, "NOISE from %s\n", function);
		dprintf(STDERR_FILENO, "NOISE from %s\n", function);
	}
	return strcmp(fault, "garbage") ? (int)strtol(fault, NULL, 0) : SCRIPT_GARBAGE;
}

__attribute__((constructor)) static void on_load(void)
{
	directory = getenv("FAKE_SCRIPTS");
	script_enter(NO_DEVICE, "load");
}

__attribute__((destructor)) static void on_unload(void)
{
	script_enter(NO_DEVICE, "unload");
}
