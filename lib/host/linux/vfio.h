/* SPDX-License-Identifier: MIT */
/* The device files through which a process, such as QEMU, takes a PCI device for itself. */
#pragma once

#include "host/host.h"

/*
 * Each takes a device's sysfs directory, and adds every name that its device files can have: the
 * first for the device itself, the second for its SR-IOV virtual functions. They return 0 or
 * -ERR_NOMEM.
 */
int vfio_add_device_files(struct host *host, const char *device, struct name_list *device_files);
int vfio_add_virtual_function_files(struct host *host, const char *device,
				    struct name_list *device_files);
