/* SPDX-License-Identifier: MIT */
/* What a source says of one device's way to another, packed into an attribute. */
#pragma once

#include <accelctl/topology.h>

#include "model/fact.h"

#define MAX_LINKS 1023

/* The far end of links that lead to a switch, and so to every other device that has such links. */
#define LINK_TO_SWITCH "switch"

/* The far end of no link, by which a device says that it has no others. */
#define LINKS_COMPLETE "end"

struct link {
	enum accel_link_type type; /* unknown if only peer access is being told */
	int count;		   /* of fabric links; else 0 */
	int p2p;		   /* 1 or 0 if the driver has said so, else -1 */
	int megabytes_per_second;  /* one way, over all the links; 0 if unknown */
};

/*
 * The far end is a PCI address, LINK_TO_SWITCH, "minor:N" for the same vendor's device with that
 * alias, or "slot:N" for the Nth device of a saved file.
 */
void emit_link(struct sink *sink, const char *far_end, struct link link);

void emit_links_complete(struct sink *sink);

/* A network or RDMA interface, and the class of the PCIe path to it. */
void emit_interface(struct sink *sink, const char *name, enum accel_link_type path);

struct link link_unpack(int64_t packed);
