/* SPDX-License-Identifier: MIT */
/* Where sysfs has a device, and which driver it names. */
#pragma once

#include "sources/linux/sysfs.h"
#include "sources/source.h"

#define PCI_DEVICES "/sys/bus/pci/devices"
#define PLATFORM_DEVICES "/sys/bus/platform/devices"
#define DRIVER_NAME_SIZE 32

/* It reports no problems. */
struct directory pci_directory(struct host *host, int64_t address);

struct path bus_device_path(const struct bus_device *device);

/* The name of the device's driver, or an empty one. */
void bus_find_driver(const struct directory *device, char driver[DRIVER_NAME_SIZE]);
