/* SPDX-License-Identifier: MIT */
#include "model/link.h"

#define MAX_MEGABYTES ((1 << 30) - 1)

void emit_link(struct sink *sink, const char *far_end, struct link link)
{
	int64_t speed =
		(link.megabytes_per_second & ~MAX_MEGABYTES) ? 0 : link.megabytes_per_second;
	int64_t packed =
		speed << 17 | (link.count & MAX_LINKS) << 7 | (link.p2p + 1) << 5 | (int)link.type;

	sink->attribute(sink, &(struct attribute){ ATTR_LINK, sink->partition, packed, far_end });
}

void emit_links_complete(struct sink *sink)
{
	emit_link(sink, LINKS_COMPLETE, (struct link){ .p2p = -1 });
}

void emit_interface(struct sink *sink, const char *name, enum accel_link_type path)
{
	sink->attribute(sink, &(struct attribute){ ATTR_INTERFACE, sink->partition, path, name });
}

struct link link_unpack(int64_t packed)
{
	int type = (int)(packed & 31), p2p = (int)(packed >> 5 & 3) - 1;

	return (struct link){ type > ACCEL_LINK_NEURON ? ACCEL_LINK_UNKNOWN
						       : (enum accel_link_type)type,
			      (int)(packed >> 7 & MAX_LINKS), p2p > 1 ? -1 : p2p,
			      (int)(packed >> 17 & MAX_MEGABYTES) };
}
