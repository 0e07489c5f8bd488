/* SPDX-License-Identifier: MIT */
#include "host/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

uint64_t clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

double clock_unix_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / (double)SECOND;
}

void clock_sleep(uint64_t nanoseconds)
{
	nanosleep(
		&(struct timespec){ (time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND) },
		NULL);
}

const char *environment_get(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

const char *const *environment_entries(void)
{
	return (const char *const *)environ;
}

long process_id(void)
{
	return getpid();
}

bool mapping_open(struct mapping *mapping, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	void *data = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return false;
	if (!fstat(fd, &status))
		data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (data == MAP_FAILED)
		return false;
	*mapping = (struct mapping){ data, (size_t)status.st_size };
	return true;
}

void mapping_close(struct mapping *mapping)
{
	if (mapping->data)
		munmap((void *)mapping->data, mapping->size);
	*mapping = (struct mapping){ 0 };
}
