/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "host/files.h"
#include "host/write.h"

static bool read_boot_id(struct host *host, char id[BOOT_ID_SIZE])
{
	ptrdiff_t length = files_read(host, "/proc/sys/kernel/random/boot_id", id, BOOT_ID_SIZE);

	id[length < 0 ? 0 : length] = '\0';
	id[strspn(id, "0123456789abcdefghijklmnopqrstuvwxyz-")] = '\0';
	return *id;
}

void host_boot_id(struct host *host, char id[BOOT_ID_SIZE])
{
	if (!host->replay && read_boot_id(host, id))
		return;
	if (!read_boot_id(&(struct host){ .root = NO_HANDLE }, id))
		text_copy(id, BOOT_ID_SIZE, "unknown");
}
