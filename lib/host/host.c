/* SPDX-License-Identifier: MIT */
/* Opening and closing a host. io.c has the host calls. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "host/host_private.h"

#define MAX_KEPT_FILES 1024

struct path path_of(const char *format, ...)
{
	struct path path;
	va_list arguments;

	va_start(arguments, format);
	if (vsnprintf(path.text, sizeof(path.text), format, arguments) >= (int)sizeof(path.text))
		path.text[0] = '\0';
	va_end(arguments);
	return path;
}

int host_adopt(int root_fd, struct host **host)
{
	struct rlimit limit = { 0 };

	*host = calloc(1, sizeof(**host));
	if (!*host) {
		if (root_fd >= 0)
			close(root_fd);
		return -ENOMEM;
	}
	(*host)->root_fd = root_fd;
	(*host)->recording_fd = -1;

	/* Most of the process's descriptors are for its own use. */
	getrlimit(RLIMIT_NOFILE, &limit);
	atomic_init(&(*host)->spare_descriptors, (int)min_u64(limit.rlim_cur / 4, MAX_KEPT_FILES));
	return 0;
}

int host_open(const char *root, struct host **host)
{
	int fd = root ? open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

	return root && fd < 0 ? -errno : host_adopt(fd, host);
}

void host_close(struct host *host)
{
	if (!host)
		return;
	if (host->root_fd >= 0)
		close(host->root_fd);
	if (host->recording_fd >= 0)
		close(host->recording_fd);
	replay_free(host->replay);
	free(host);
}

void host_enter_worker(struct host *host, int (*set_variable)(const char *, const char *, int))
{
	host->set_variable = set_variable;
}

bool host_is_in_worker(const struct host *host)
{
	return host->set_variable || host->replay;
}

bool host_set_environment(struct host *host, const char *name, const char *value)
{
	return host->replay || (host->set_variable && !host->set_variable(name, value, 1));
}

bool host_is_live(const struct host *host)
{
	return host->replay ? host->replay_was_live : host->root_fd < 0;
}

int host_root_fd(const struct host *host)
{
	return host->root_fd;
}

bool host_take_lack_of_memory(struct host *host)
{
	/* The load is far cheaper than the exchange, and nearly always enough. */
	return atomic_load(&host->lacked_memory) && atomic_exchange(&host->lacked_memory, false);
}
