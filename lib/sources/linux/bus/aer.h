/* SPDX-License-Identifier: MIT */
/* The PCI core's counts of a device's PCIe errors since the machine started. */
#pragma once

#include "sources/linux/sysfs.h"

#define AER_FIELDS FIELDS(ACCEL_FIELD_PCIE_CORRECTED_ERRORS, ACCEL_FIELD_PCIE_UNCORRECTED_ERRORS)

void aer_describe(const struct directory *device);
void aer_sample(const struct directory *device);
