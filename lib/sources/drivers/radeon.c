/* SPDX-License-Identifier: MIT */
/* radeon, the driver of AMD's older cards. Its memory is known only to its queries. */
#include "sources/drivers/hwmon.h"
#include "sources/drivers/ioctl_abi.h"
#include "sources/drivers/nodes.h"

#define QUERIED_FIELDS (FIELD(MEMORY_USED) | FIELD(MEMORY_CLOCK))

static void radeon_describe(struct card *card)
{
	struct radeon_memory memory = { 0 };
	struct host_node node;

	nodes_find_drm(card);
	nodes_emit_drm(card, NULL);
	if (!card_is_awake(card) || nodes_open_query(card, &node))
		return;
	if (!host_node_ask(&node, RADEON_QUERY_MEMORY, &memory, "3q"))
		card->memory_total = memory_size_or_unknown(memory.vram_size);
	host_node_close(&node);
}

static void radeon_plan(struct card *card)
{
	struct hwmon hwmon;

	if (!hwmon_open(&hwmon, card, NULL))
		return;
	hwmon_add_basics(&hwmon);
	hwmon_add(&hwmon, "freq", 1, "input", hwmon_kind(ACCEL_FIELD_CLOCK));
	hwmon_add(&hwmon, "pwm", 1, "", hwmon_kind(ACCEL_FIELD_FAN_PERCENT));
	hwmon_close(&hwmon);
}

static void radeon_sample(struct card *card, struct tally *tally)
{
	uint64_t used = 0;
	uint32_t mhz = 0;
	struct host_node node;

	if (!tally_lacks(tally, QUERIED_FIELDS))
		return;

	int error = nodes_open_query(card, &node);

	if (error) {
		nodes_query_failed(card, tally, QUERIED_FIELDS | FIELD(MEMORY_TOTAL), error);
		return;
	}
	error = host_node_ask(&node, RADEON_QUERY,
			      &(struct radeon_query){ RADEON_QUERY_VRAM_USED, 0, (uintptr_t)&used },
			      "Uu[q]");
	if (error)
		nodes_query_failed(card, tally, FIELD(MEMORY_USED), error);
	else
		tally_value(tally, ACCEL_FIELD_MEMORY_USED, (double)used);
	if (!host_node_ask(&node, RADEON_QUERY,
			   &(struct radeon_query){ RADEON_QUERY_MEMORY_CLOCK, 0, (uintptr_t)&mhz },
			   "Uu[u]") &&
	    mhz)
		tally_value(tally, ACCEL_FIELD_MEMORY_CLOCK, mhz);
	host_node_close(&node);
}

const struct driver radeon_driver = { "radeon", radeon_describe, radeon_plan, radeon_sample };
