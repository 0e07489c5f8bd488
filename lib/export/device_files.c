/* SPDX-License-Identifier: MIT */
#include "export/device_files.h"

#include <string.h>

#include "util/text.h"

bool path_is_plain(const char *path)
{
	return *path == '/' && path[1] && strlen(path) <= MAX_PLAIN_PATH_BYTES &&
	       !path[strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				  "0123456789/._-+")];
}

bool device_file_is_for_display(const char *file)
{
	return text_after(file, "/dev/dri/card");
}

bool device_file_is_missing(struct host *host, const char *file)
{
	return host_exists(host, "/dev/null") && !host_exists(host, file);
}
