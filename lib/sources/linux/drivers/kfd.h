/* SPDX-License-Identifier: MIT */
/* AMD's compute topology, which tells of architectures and compute partitions. */
#pragma once

#include <stdatomic.h>

#include "platform/platform.h"
#include "sources/linux/sysfs.h"

#define KFD_NODES "/sys/class/kfd/kfd/topology/nodes"

struct kfd_node {
	int number;
	int64_t address; /* with a partition's number in the bits of the function */
	uint64_t unique_id;
	int64_t memory; /* -1 if unknown, as are the next two */
	int render_minor;
	int target; /* 90402 for gfx942 */
};

/* The nodes of one PCI slot, in the order of their addresses. */
struct kfd_slot {
	struct kfd_node nodes[8];
	size_t count;
	bool some_hidden; /* a device cgroup hides nodes, of this slot or another */
};

/* It is read once for all cards, by the first that asks after a scan. */
struct kfd_topology {
	struct mutex lock;
	atomic_bool expired;
	struct kfd_node *nodes; /* by number */
	size_t count;
	bool some_hidden;
};

void kfd_init(struct kfd_topology *topology);
void kfd_expire(struct kfd_topology *topology);
void kfd_release(struct kfd_topology *topology);
void kfd_find_slot(struct kfd_topology *topology, const struct directory *card, int64_t address,
		   struct kfd_slot *slot);

/* A GPU node's address, or PCI_ADDRESS_NONE. */
int64_t kfd_address_of(struct kfd_topology *topology, int64_t number);
