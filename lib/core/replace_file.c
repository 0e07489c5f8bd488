/* SPDX-License-Identifier: MIT */
/* Writing a result where other programs may be reading. */
#include <accelctl/context.h>

#include "model/error.h"
#include "platform/platform.h"

int accel_replace_file(const char *path, const void *bytes, size_t size, struct accel_error **error)
{
	int result = local_file_replace(path, bytes, size);

	return result ? error_set_errno(error, -result, "write", "cannot write '%s'", path) : 0;
}
