/* SPDX-License-Identifier: MIT */
/* Reads every fdinfo of every process, as cheaply as that can be done, and looks for DRM's keys. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static long count_clients(DIR *descriptors)
{
	long count = 0;

	for (const struct dirent *entry; (entry = readdir(descriptors));) {
		int fd = *entry->d_name == '.'
				 ? -1
				 : openat(dirfd(descriptors), entry->d_name, O_RDONLY);
		char text[4096];

		if (fd < 0)
			continue;

		ssize_t length = read(fd, text, sizeof(text));

		count += length > 0 && memmem(text, (size_t)length, "drm-client-id", 13);
		close(fd);
	}
	return count;
}

int main(void)
{
	DIR *processes = opendir("/proc");
	long count = 0;

	if (!processes)
		return 1;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		char path[300];

		snprintf(path, sizeof(path), "/proc/%s/fdinfo", entry->d_name);

		DIR *descriptors =
			*entry->d_name >= '1' && *entry->d_name <= '9' ? opendir(path) : NULL;

		if (descriptors) {
			count += count_clients(descriptors);
			closedir(descriptors);
		}
	}
	closedir(processes);
	printf("%ld\n", count);
	return 0;
}
