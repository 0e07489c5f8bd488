/* SPDX-License-Identifier: MIT */
/* Readable names for devices whose drivers give none, from this machine's id databases. */
#pragma once

#include "platform/platform.h"
#include "sources/catalog.h"

struct name_key {
	int vendor;
	int device;
	int revision;
	enum accel_kind kind;
};

/* Zeroed, it is ready for use. The databases are searched in place, and only when needed. */
struct name_finder {
	struct mapping pci_ids;
	struct mapping amdgpu_ids;
	struct name_key last;
	char name[160];
};

/* Where no database knows the device, the name gives its ids. It lasts until the next call. */
const char *name_finder_find(struct name_finder *finder, const struct name_key *key);
void name_finder_close(struct name_finder *finder);

/* Whether the name is one that name_finder_find() made up for lack of a better. */
bool name_is_made_of_ids(const char *name, const struct name_key *key);
