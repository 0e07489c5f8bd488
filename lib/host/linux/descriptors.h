/* SPDX-License-Identifier: MIT */
/* Searching one process for device files, by the text of the links in /proc/PID/fd. */
#pragma once

#include "host/linux/proc.h"

struct search {
	struct host *host;
	const struct name_list *device_files;
	file_handle proc;
	bool is_real; /* and not a copy */
	bool has_our_pids;
	bool has_counts; /* since Linux 6.2, the size of PID/fd is the number of descriptors */
};

struct descriptors {
	int pid;
	struct buffer numbers; /* of all of them at the last search, as ints */
	struct open_fds open_fds;
};

/* Each returns 0 or a negative error number. The first opens proc, which the caller closes. */
int search_begin(struct search *search);
int search_process(const struct search *search, struct descriptors *process);
int open_fds_add(struct open_fds *open_fds, struct open_fd open_fd);

/* Whether it is known to have no descriptor, as is true of each of the kernel's threads. */
bool search_finds_none(const struct search *search, int pid);

/* Whether all that was found is still open, under the same numbers. */
bool search_is_unchanged(const struct search *search, const struct descriptors *process);
