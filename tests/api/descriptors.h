/* SPDX-License-Identifier: MIT */
/* For finding descriptors that were left open. */
#pragma once

#include <dirent.h>

static inline int count_descriptors(void)
{
	DIR *directory = opendir("/proc/self/fd");
	int count = 0;

	while (directory && readdir(directory))
		count++;
	if (directory)
		closedir(directory);
	return count;
}
