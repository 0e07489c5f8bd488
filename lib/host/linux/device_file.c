/* SPDX-License-Identifier: MIT */
#include "host/linux/device_file.h"

#include "host/files.h"

/* In a copied tree, a real device file leads to this machine's device, not the described one's. */
static bool is_foreign(struct host *host, const char *path)
{
	file_handle file = files_open(host, path, OPEN_INFO);
	struct file_info info;
	bool is_device = file >= 0 && (file_get_info(file, &info) || !info.is_regular);

	file_close(file);
	if (!is_device)
		return false;

	file_handle sysfs = files_open(host, "/sys", OPEN_INFO);
	bool is_copy = sysfs < 0 || file_get_system(sysfs) == SYSTEM_OTHER;

	file_close(sysfs);
	return is_copy;
}

file_handle device_file_open(struct host *host, const char *path, enum open_mode mode)
{
	if (!host_is_live(host) && is_foreign(host, path))
		return -ERR_NOENT;
	return files_open(host, path, mode);
}
