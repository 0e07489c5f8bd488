/* SPDX-License-Identifier: MIT */
/* The two buses that accelerators sit on. */
#pragma once

#include "sources/catalog.h"
#include "sources/linux/bus/paths.h"

/* An accelerator that a scan has found. */
struct bus_entry {
	const char *name;
	struct pci_ids ids;
	bool is_left_out;      /* another entry stands for the same hardware */
	int64_t physical;      /* see sriov_physical_function() */
	size_t open_functions; /* its virtual functions that are usable and left out */
};

struct bus_type {
	const char *path;

	/* Whether this entry of the bus is an accelerator. Fills in its ids. */
	bool (*recognise)(const struct directory *device, const char *name, struct pci_ids *ids);

	/* Leaves out entries, so that no hardware is counted twice. */
	void (*choose)(const struct directory *bus, struct bus_entry *entries, size_t count);

	/* Emits what it is, and returns its state, sleep aside. The driver may be empty. */
	enum accel_state (*describe)(const struct directory *device, const char *name,
				     const struct pci_ids *ids, const char *driver);
};

extern const struct bus_type pci_bus, platform_bus;
