/* SPDX-License-Identifier: MIT */
#include "host/linux/access.h"

#include "host/record.h"
#include "util/text.h"

/* The kernel tests the permissions first, which give ERR_ACCES; the cgroup gives ERR_PERM. */
bool host_cgroup_denies(struct host *host, const char *path)
{
	bool denied = host_is_live(host) && !host_is_replaying(host) &&
		      file_check_real_access(path) == -ERR_PERM;

	return host_note_number(host, strfmt("cgroup denies %s", path).text, denied) == 1;
}
