/* SPDX-License-Identifier: MIT */
/* SR-IOV on a host, where one card shows as a physical function and many virtual ones. */
#pragma once

#include "sources/linux/bus/bus.h"

/* The address of the function's physical function; PCI_ADDRESS_NONE for a card, or in a guest. */
int64_t sriov_physical_function(struct host *host, int64_t address);

/* Leaves out either a card or its virtual functions, and says which in a note. */
void sriov_choose(const struct directory *bus, struct bus_entry *entries, size_t count);
