/* SPDX-License-Identifier: MIT */
#include "sources/nvidia.h"

#include <string.h>

#include "model/text.h"
#include "sources/sysfs.h"

bool nvidia_kernel_version(struct host *host, char *version, size_t size)
{
	struct directory root = { host, NULL, { "" } };
	char buffer[SYSFS_PAGE_SIZE];
	const char *at = sysfs_text(&root, "proc/driver/nvidia/version", buffer, sizeof(buffer));

	if (!at)
		at = sysfs_text(&root, "sys/module/nvidia/version", buffer, sizeof(buffer));

	/* The open and the closed module word the line differently; it is the first dotted number.
	 */
	while (at && *at && *at != '\n') {
		size_t length = strcspn(at, " \t\r\n");

		if (length < size && length == strspn(at, "0123456789.") &&
		    memchr(at, '.', length)) {
			text_copy(version, length + 1, at);
			return true;
		}
		at += length;
		at += strspn(at, " \t\r");
	}
	return false;
}

bool nvidia_uuid_is_valid(const char *uuid)
{
	if (!uuid || !(text_after(uuid, "GPU-") || text_after(uuid, "MIG-")) || !uuid[4])
		return false;

	/* Older drivers name an instance "MIG-GPU-<uuid>/<gi>/<ci>". */
	for (const char *at = uuid; *at; at++)
		if (*at <= ' ' || *at > 'z' || *at == '?' || *at == ',')
			return false;
	return true;
}

bool nvidia_emit_architecture(struct sink *sink, int major, int minor)
{
	if (major < 1 || major > 99 || minor < 0 || minor > 9)
		return false;
	emit_format(sink, ATTR_ARCHITECTURE, "sm_%d%d", major, minor);
	return true;
}

const char *nvidia_mig_profile(const char *name)
{
	const char *at = strstr(name, " MIG ");

	return at && at[5] ? at + 5 : NULL;
}

/* WSL's /dev/dxg stands for any vendor's GPU, and only newer Jetsons come with the library. */
enum source_hint nvidia_probe(struct host *host)
{
	return host_exists(host, "/dev/nvidiactl") || host_exists(host, "/dev/dxg") ? HINT_POSSIBLE
										    : HINT_NONE;
}
