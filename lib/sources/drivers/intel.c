/* SPDX-License-Identifier: MIT */
/* Intel's GPU drivers, i915 and xe. They offer much the same under different names. */
#include <stdio.h>

#include "model/pci_address.h"
#include "model/text.h"
#include "sources/drivers/hwmon.h"
#include "sources/drivers/intel_memory.h"
#include "sources/drivers/nodes.h"
#include "sources/shared_memory.h"

#define MEMORY_FIELDS (FIELD(MEMORY_USED) | FIELD(MEMORY_TOTAL))

static const struct sensor_kind clock_kind = { .field = ACCEL_FIELD_CLOCK,
					       .scale = 1,
					       .combine = COMBINE_HIGHEST };

/* A thousand idle milliseconds in a second are 100 percent. */
static const struct sensor_kind idle_kind = { .field = ACCEL_FIELD_UTILIZATION,
					      .scale = 0.1,
					      .form = FORM_IDLE,
					      .combine = COMBINE_HIGHEST };

static bool is_xe(const struct card *card)
{
	return card->driver == &xe_driver;
}

static int query_memory(struct card *card, struct intel_memory *memory)
{
	struct host_node node;
	int error = nodes_open_query(card, &node);

	if (error)
		return error;
	error = is_xe(card) ? xe_query_memory(&node, memory) : i915_query_memory(&node, memory);
	host_node_close(&node);
	return error;
}

/* Under i915 a second GT is a tile on a card, and the media engine on an integrated GPU. */
static void describe_tiles(struct card *card)
{
	struct path gts = path_of("drm/card%d/gt", card->drm_card);
	struct name_list tiles = is_xe(card) ? directory_list(&card->directory, ".", "tile")
					     : directory_list(&card->directory, gts.text, "gt");

	if (tiles.count && !card->integrated)
		emit_number(card_sink(card), ATTR_UNIT_COUNT, (int64_t)tiles.count);
	name_list_free(&tiles);
}

static void intel_describe(struct card *card)
{
	struct intel_memory memory = { 0 };

	nodes_find_drm(card);
	nodes_emit_drm(card, NULL);
	describe_module_version(card, card->driver->name);

	bool asked = card_is_awake(card) && !query_memory(card, &memory);

	/* Only a discrete card has hwmon. An integrated one is at 00:02, except in a virtual
	 * machine. */
	bool discrete = asked ? memory.device_size : directory_has(&card->directory, "hwmon");

	card->integrated = !discrete && (asked || (card->bus.address & ~PCI_FUNCTION_MASK) ==
							  pci_address_make(0, 0, 2, 0));
	card->memory_total = asked ? memory_size_or_unknown(memory.device_size) : -1;
	if (card->integrated)
		card->shared_total = shared_memory_describe(
			card->directory.host, memory_size_or_unknown(memory.system_size),
			card_sink(card));
	else if (discrete)
		emit_number(card_sink(card), ATTR_INTEGRATED, 0);
	describe_tiles(card);
}

/* Channel 1 is the card and 2 its package, which some cards count alone. */
static void plan_hwmon(struct card *card)
{
	struct hwmon_labels labels;
	struct hwmon hwmon;

	if (!hwmon_open(&hwmon, card, card->driver->name))
		return;
	for (int channel = 1; channel <= 2; channel++) {
		hwmon_add(&hwmon, "energy", channel, "input", hwmon_kind(ACCEL_FIELD_ENERGY));
		hwmon_add(&hwmon, "power", channel, "max", hwmon_kind(ACCEL_FIELD_POWER_LIMIT));
		hwmon_add(&hwmon, "in", channel - 1, "input", hwmon_kind(ACCEL_FIELD_VOLTAGE));
	}

	/* The burst limit, which is the only one on cards whose sustained limit is off. */
	for (int channel = 1; channel <= 2; channel++)
		hwmon_add(&hwmon, "power", channel, "cap", hwmon_kind(ACCEL_FIELD_POWER_LIMIT));
	hwmon_read_labels(&hwmon, "temp", &labels);

	int package = hwmon_find_label(&labels, "pkg");

	hwmon_add(&hwmon, "temp",
		  package >= 0	? package
		  : is_xe(card) ? 2
				: 1,
		  "input", hwmon_kind(ACCEL_FIELD_TEMPERATURE));
	hwmon_add(&hwmon, "temp", hwmon_find_label(&labels, "vram"), "input",
		  hwmon_kind(ACCEL_FIELD_MEMORY_TEMPERATURE));
	hwmon_add_highest(&hwmon, "fan", ACCEL_FIELD_FAN_RPM);
	hwmon_close(&hwmon);
}

/* The idle counters stand still while the device is suspended. */
static void plan_sleep_time(struct card *card)
{
	struct sensor_kind kind = idle_kind;

	kind.is_sleep_time = true;
	sensors_add(&card->sensors, &card->directory, "power/runtime_suspended_time", kind);
}

/* The reasons' files lie beside the status, and share the start of their names. */
static void plan_throttle(struct card *card, const struct directory *gt, const char *status,
			  const char *reason_prefix)
{
	sensors_add(&card->sensors, gt, status,
		    (struct sensor_kind){ .field = ACCEL_FIELD_THROTTLE_REASONS, .scale = 1 });
	if (host_file_init(&card->files[0], directory_path(gt, reason_prefix).text))
		emit_no_memory(card_sink(card));
}

static void i915_plan(struct card *card)
{
	struct directory drm =
		directory_below(&card->directory, path_of("drm/card%d", card->drm_card).text);
	struct directory gt = directory_below(&drm, "gt/gt0");
	bool has_gt = directory_has(&drm, "gt/gt0");
	struct directory idle = has_gt ? gt : directory_below(&drm, "power");

	plan_hwmon(card);
	plan_sleep_time(card);
	if (directory_has(&gt, "rps_act_freq_mhz"))
		sensors_add(&card->sensors, &gt, "rps_act_freq_mhz", clock_kind);
	else
		sensors_add(&card->sensors, &drm, "gt_act_freq_mhz", clock_kind);

	/* With RC6 off the GPU never counts as idle. */
	if (sysfs_number(&idle, "rc6_enable", 16, 0xff))
		sensors_add(&card->sensors, &idle, "rc6_residency_ms", idle_kind);
	plan_throttle(card, &gt, "throttle_reason_status", "throttle_reason_");
}

/* A tile's first GT renders and computes; a second one is for media. */
static void xe_plan(struct card *card)
{
	struct name_list tiles = directory_list(&card->directory, ".", "tile");

	plan_hwmon(card);
	plan_sleep_time(card);
	for (size_t i = 0; i < tiles.count; i++) {
		int first = directory_first_numbered(&card->directory, tiles.names[i], "gt");
		struct directory gt = directory_below(
			&card->directory, path_of("%s/gt%d", tiles.names[i], first).text);

		sensors_add(&card->sensors, &gt, "freq0/act_freq", clock_kind);
		sensors_add(&card->sensors, &gt, "gtidle/idle_residency_ms", idle_kind);
		if (!i)
			plan_throttle(card, &gt, "freq0/throttle/status", "freq0/throttle/reason_");
	}
	name_list_free(&tiles);
}

/* The status said only that there is a reason. */
static void explain_throttle(struct card *card, struct tally *tally)
{
	static const struct {
		const char *name;
		enum accel_throttle reason;
	} files[] = {
		{ "pl1", ACCEL_THROTTLE_POWER },
		{ "pl2", ACCEL_THROTTLE_POWER },
		{ "pl4", ACCEL_THROTTLE_CURRENT },
		{ "thermal", ACCEL_THROTTLE_THERMAL },
		{ "ratl", ACCEL_THROTTLE_THERMAL },
		{ "prochot", ACCEL_THROTTLE_THERMAL },
		{ "vr_thermalert", ACCEL_THROTTLE_THERMAL },
		{ "vr_tdc", ACCEL_THROTTLE_CURRENT },
	};
	struct directory root = card_root(card, "");
	unsigned reasons = 0;

	for (size_t i = 0; card->files[0].path && i < ARRAY_SIZE(files); i++)
		if (sysfs_number(&root,
				 path_of("%s%s", card->files[0].path + 1, files[i].name).text, 10,
				 1) == 1)
			reasons |= files[i].reason;
	tally->values[ACCEL_FIELD_THROTTLE_REASONS] = reasons ? reasons : ACCEL_THROTTLE_OTHER;
}

static void sample_memory(struct card *card, struct tally *tally)
{
	enum accel_field used_field =
		card->integrated ? ACCEL_FIELD_SHARED_MEMORY_USED : ACCEL_FIELD_MEMORY_USED;
	struct intel_memory memory = { 0 };

	/* i915 keeps no count of the system memory that it uses. */
	if (!tally_lacks(tally, FIELD_BIT(used_field)) || (card->integrated && !is_xe(card)))
		return;

	int error = query_memory(card, &memory);
	uint64_t used = card->integrated ? memory.system_used : memory.device_used;

	/* A running driver always holds some memory. None at all is what the unprivileged are told.
	 */
	if (error)
		nodes_query_failed(card, tally,
				   card->integrated ? SHARED_MEMORY_FIELDS : MEMORY_FIELDS, error);
	else if (!used)
		tally_failure(tally, FIELD_BIT(used_field), ACCEL_STATUS_DENIED);
	else
		tally_value(tally, used_field, (double)used);
}

static void intel_sample(struct card *card, struct tally *tally)
{
	if ((tally->held & FIELD(THROTTLE_REASONS)) &&
	    tally->values[ACCEL_FIELD_THROTTLE_REASONS] > 0)
		explain_throttle(card, tally);
	sample_memory(card, tally);
}

const struct driver i915_driver = { "i915", intel_describe, i915_plan, intel_sample };
const struct driver xe_driver = { "xe", intel_describe, xe_plan, intel_sample };
