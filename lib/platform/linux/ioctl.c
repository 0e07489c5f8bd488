/* SPDX-License-Identifier: MIT */
#include "platform/ioctl.h"

#include <sys/ioctl.h>

#include "platform/file.h"
#include "platform/linux/errors.h"

/* Some CPUs, such as POWER, encode the direction differently. */
static unsigned long native_request(unsigned long request)
{
	unsigned long direction = request >> 30, native = request & 0x3fffffff;

	if (direction & IOCTL_READS)
		native |= _IOC(_IOC_READ, 0, 0, 0);
	if (direction & IOCTL_WRITES)
		native |= _IOC(_IOC_WRITE, 0, 0, 0);
	return native;
}

int file_ioctl(file_handle device, unsigned long request, void *argument)
{
	int result;

	do
#ifdef __GLIBC__
		result = ioctl(device, native_request(request), argument);
#else
		result = ioctl(device, (int)native_request(request), argument);
#endif
	while (result < 0 && errno == EINTR);
	return result < 0 ? last_error() : 0;
}
