/* SPDX-License-Identifier: MIT */
/* The PCIe link, which any PCI device has, whatever its driver. */
#pragma once

#include "sources/linux/drivers/driver.h"

void pcie_sample(struct card *card, struct sample_builder *builder);
