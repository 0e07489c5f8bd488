/* SPDX-License-Identifier: MIT */
/* The device nodes through which a process, such as QEMU, takes a PCI device for itself. */
#pragma once

#include "host/host.h"

/*
 * Each takes a device's sysfs directory, and adds every name that its nodes can have: the first for
 * the device itself, the second for its SR-IOV virtual functions. They return 0 or -ENOMEM.
 */
int vfio_add_nodes(struct host *host, const char *device, struct name_list *nodes);
int vfio_add_virtual_function_nodes(struct host *host, const char *device, struct name_list *nodes);
