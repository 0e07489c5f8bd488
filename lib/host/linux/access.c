/* SPDX-License-Identifier: MIT */
#include "host/linux/access.h"

#include <errno.h>
#include <unistd.h>

#include "host/record.h"
#include "util/text.h"

/* The kernel tests the permissions first, which give EACCES; the cgroup gives EPERM. */
bool host_cgroup_denies(struct host *host, const char *path)
{
	bool denied = host_is_live(host) && !host_is_replaying(host) && access(path, R_OK | W_OK) &&
		      errno == EPERM;

	return host_note_number(host, strfmt("cgroup denies %s", path).text, denied) == 1;
}
