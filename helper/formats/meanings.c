/* SPDX-License-Identifier: MIT */
#include "meanings.h"

#include <accelctl/field.h>
#include <string.h>
#include <strings.h>

#include "model/text.h"

#define TEXT(name) ROLE_TEXT, TEXT_##name
#define NUMBER(role, name) ROLE_##role, NUMBER_##name
#define READING(role, name) ROLE_##role, ACCEL_FIELD_##name
#define VALUE(name) READING(READING, name)

/* nvidia-smi takes aliases, and prints the full name in the header. */
static const struct meaning columns[] = {
	{ "index", NUMBER(DECIMAL, INDEX) },
	{ "name", TEXT(NAME) },
	{ "gpu_name", TEXT(NAME) },
	{ "uuid", TEXT(UUID) },
	{ "gpu_uuid", TEXT(UUID) },
	{ "serial", TEXT(SERIAL) },
	{ "gpu_serial", TEXT(SERIAL) },
	{ "timestamp", TEXT(TIME) },
	{ "driver_version", TEXT(DRIVER_VERSION) },
	{ "kmd_version", TEXT(DRIVER_VERSION) },
	{ "vbios_version", TEXT(FIRMWARE_VERSION) },
	{ "compute_cap", TEXT(CAPABILITY) },
	{ "mig.mode.current", TEXT(MIG_MODE) },
	{ "reset_status.reset_required", TEXT(RESET_REQUIRED) },
	{ "reset_status.drain_and_reset_recommended", TEXT(DRAIN_RECOMMENDED) },
	{ "module_id", NUMBER(DECIMAL, MODULE) },
	{ "pci.bus_id", NUMBER(ADDRESS, ADDRESS) },
	{ "gpu_bus_id", NUMBER(ADDRESS, ADDRESS) },
	{ "bus_id", NUMBER(ADDRESS, ADDRESS) },
	{ "pci.domain", NUMBER(HEX, DOMAIN) },
	{ "pci.bus", NUMBER(HEX, BUS) },
	{ "pci.device", NUMBER(HEX, SLOT) },
	{ "pci.device_id", NUMBER(HEX, PCI_IDS) },
	{ "memory.total", VALUE(MEMORY_TOTAL) },
	{ "memory.used", VALUE(MEMORY_USED) },
	{ "memory.reserved", VALUE(MEMORY_RESERVED) },
	{ "utilization.gpu", VALUE(UTILIZATION) },
	{ "utilization.aip", VALUE(UTILIZATION) },
	{ "utilization.memory", VALUE(MEMORY_BUSY) },
	{ "utilization.encoder", VALUE(ENCODER) },
	{ "utilization.decoder", VALUE(DECODER) },
	{ "temperature.gpu", VALUE(TEMPERATURE) },
	{ "temperature.aip", VALUE(TEMPERATURE) },
	{ "temperature.memory", VALUE(MEMORY_TEMPERATURE) },
	{ "fan.speed", VALUE(FAN_PERCENT) },
	{ "power.draw", VALUE(POWER) },
	{ "power.draw.average", VALUE(POWER) },
	{ "power.draw.instant", READING(FALLBACK, POWER) },
	{ "enforced.power.limit", VALUE(POWER_LIMIT) },
	{ "gpu.power.draw.average", VALUE(POWER) },
	{ "gpu.power.draw.instant", READING(FALLBACK, POWER) },
	{ "gpu.power.current_limit", VALUE(POWER_LIMIT) },
	{ "gpu.power.requested_limit", READING(FALLBACK, POWER_LIMIT) },
	{ "power.limit", READING(FALLBACK, POWER_LIMIT) },
	{ "power.max", READING(FALLBACK, POWER_LIMIT) },
	{ "clocks.current.graphics", VALUE(CLOCK) },
	{ "clocks.gr", VALUE(CLOCK) },
	{ "clocks.current.sm", READING(FALLBACK, CLOCK) },
	{ "clocks.sm", READING(FALLBACK, CLOCK) },
	{ "clocks.current.soc", VALUE(CLOCK) },
	{ "clocks.current.memory", VALUE(MEMORY_CLOCK) },
	{ "clocks.mem", VALUE(MEMORY_CLOCK) },
	{ "clocks.current.video", VALUE(MEDIA_CLOCK) },
	{ "clocks.video", VALUE(MEDIA_CLOCK) },
	{ "pcie.link.gen.gpucurrent", VALUE(PCIE_GENERATION) },
	{ "pcie.link.gen.current", READING(FALLBACK, PCIE_GENERATION) },
	{ "pcie.link.gen.max", VALUE(PCIE_MAX_GENERATION) },
	{ "pcie.link.width.current", VALUE(PCIE_WIDTH) },
	{ "pcie.link.width.max", VALUE(PCIE_MAX_WIDTH) },
	{ "ecc.errors.corrected.volatile.total", VALUE(CORRECTED_ERRORS) },
	{ "ecc.errors.uncorrected.volatile.total", VALUE(UNCORRECTED_ERRORS) },
	{ "remapped_rows.correctable", VALUE(ROWS_REMAPPED_CORRECTED) },
	{ "remapped_rows.uncorrectable", VALUE(ROWS_REMAPPED_UNCORRECTED) },
	{ "remapped_rows.sbe", VALUE(ROWS_REMAPPED_CORRECTED) },
	{ "remapped_rows.dbe", VALUE(ROWS_REMAPPED_UNCORRECTED) },
	{ "remapped_rows.pending", READING(YES_NO, ROW_REMAP_PENDING) },
	{ "remapped_rows.failure", READING(YES_NO, ROW_REMAP_FAILED) },
	{ "gpu_recovery_action", READING(RECOVERY, RECOVERY_ACTION) },
	{ "pid", ROLE_OTHER_QUERY, 0 },
	{ "process_name", ROLE_OTHER_QUERY, 0 },
	{ "used_memory", ROLE_OTHER_QUERY, 0 },
	{ "used_gpu_memory", ROLE_OTHER_QUERY, 0 },
	{ "retired_pages.address", ROLE_OTHER_QUERY, 0 },
	{ "retired_pages.cause", ROLE_OTHER_QUERY, 0 },
};

/* A name that ends with a dot or an underscore stands for all that begin so. */
static const char *const unused_columns[] = { "accounting.",
					      "addressing_mode",
					      "bbx.",
					      "c2c.",
					      "clocks.",
					      "clocks_",
					      "compute_mode",
					      "count",
					      "display_",
					      "dramEncryption.",
					      "driver_model.",
					      "ecc.",
					      "edpp_multiplier",
					      "encoder.",
					      "fabric.",
					      "gom.",
					      "gpu.base.",
					      "gpu.power.",
					      "gpu_operation_mode.",
					      "gsp.",
					      "hostname",
					      "inforom.",
					      "memory.free",
					      "mig.",
					      "module.",
					      "pci.",
					      "pcie.",
					      "persistence_mode",
					      "platform.",
					      "power.default_limit",
					      "power.management",
					      "power.max_limit",
					      "power.min_limit",
					      "power_smoothing.",
					      "protected_memory.",
					      "pstate",
					      "remapped_rows.",
					      "retired_pages.",
					      "stats.",
					      "temperature.gpu.",
					      "utilization.jpeg",
					      "utilization.ofa",
					      "vgpu_" };

static const struct meaning elements[] = {
	{ "product_name", TEXT(NAME) },
	{ "uuid", TEXT(UUID) },
	{ "serial", TEXT(SERIAL) },
	{ "vbios_version", TEXT(FIRMWARE_VERSION) },
	{ "mig_mode/current_mig", TEXT(MIG_MODE) },
	{ "gpu_virtualization_mode/virtualization_mode", TEXT(VIRTUALIZATION) },
	{ "gpu_reset_status/reset_required", TEXT(RESET_REQUIRED) },
	{ "gpu_reset_status/drain_and_reset_recommended", TEXT(DRAIN_RECOMMENDED) },
	{ "minor_number", NUMBER(DECIMAL, MINOR) },
	{ "pci/pci_bus_id", NUMBER(ADDRESS, ADDRESS) },
	{ "pci/pci_device_id", NUMBER(HEX, PCI_IDS) },
	{ "pci/pci_gpu_link_info/pcie_gen/current_link_gen", VALUE(PCIE_GENERATION) },
	{ "pci/pci_gpu_link_info/pcie_gen/max_link_gen", VALUE(PCIE_MAX_GENERATION) },
	{ "pci/pci_gpu_link_info/link_widths/current_link_width", VALUE(PCIE_WIDTH) },
	{ "pci/pci_gpu_link_info/link_widths/max_link_width", VALUE(PCIE_MAX_WIDTH) },
	{ "pci/replay_counter", VALUE(PCIE_REPLAYS) },
	{ "pci/tx_util", VALUE(PCIE_SENT) },
	{ "pci/rx_util", VALUE(PCIE_RECEIVED) },
	{ "fan_speed", VALUE(FAN_PERCENT) },
	{ "fb_memory_usage/total", VALUE(MEMORY_TOTAL) },
	{ "fb_memory_usage/used", VALUE(MEMORY_USED) },
	{ "fb_memory_usage/reserved", VALUE(MEMORY_RESERVED) },
	{ "memory_usage/total", VALUE(MEMORY_TOTAL) },
	{ "memory_usage/used", VALUE(MEMORY_USED) },
	{ "utilization/gpu_util", VALUE(UTILIZATION) },
	{ "utilization/memory_util", VALUE(MEMORY_BUSY) },
	{ "utilization/encoder_util", VALUE(ENCODER) },
	{ "utilization/decoder_util", VALUE(DECODER) },
	{ "temperature/gpu_temp", VALUE(TEMPERATURE) },
	{ "temperature/memory_temp", VALUE(MEMORY_TEMPERATURE) },
	{ "power_readings/power_draw", VALUE(POWER) },
	{ "power_readings/enforced_power_limit", VALUE(POWER_LIMIT) },
	{ "power_readings/power_limit", READING(FALLBACK, POWER_LIMIT) },
	{ "gpu_power_readings/power_draw", VALUE(POWER) },
	{ "gpu_power_readings/average_power_draw", VALUE(POWER) },
	{ "gpu_power_readings/instant_power_draw", READING(FALLBACK, POWER) },
	{ "gpu_power_readings/current_power_limit", VALUE(POWER_LIMIT) },
	{ "gpu_power_readings/gpu_ceiling_power_limit/current_power_limit", VALUE(POWER_LIMIT) },
	{ "clocks/graphics_clock", VALUE(CLOCK) },
	{ "clocks/mem_clock", VALUE(MEMORY_CLOCK) },
	{ "clocks/video_clock", VALUE(MEDIA_CLOCK) },
	{ "voltage/graphics_volt", VALUE(VOLTAGE) },
	{ "ecc_errors/volatile/single_bit/total", VALUE(CORRECTED_ERRORS) },
	{ "ecc_errors/volatile/double_bit/total", VALUE(UNCORRECTED_ERRORS) },
	{ "ecc_errors/volatile/sram_correctable", READING(PART, CORRECTED_ERRORS) },
	{ "ecc_errors/volatile/dram_correctable", READING(PART, CORRECTED_ERRORS) },
	{ "ecc_errors/volatile/sram_uncorrectable", READING(PART, UNCORRECTED_ERRORS) },
	{ "ecc_errors/volatile/sram_uncorrectable_parity", READING(PART, UNCORRECTED_ERRORS) },
	{ "ecc_errors/volatile/sram_uncorrectable_secded", READING(PART, UNCORRECTED_ERRORS) },
	{ "ecc_errors/volatile/dram_uncorrectable", READING(PART, UNCORRECTED_ERRORS) },
	{ "remapped_rows/remapped_row_corr", VALUE(ROWS_REMAPPED_CORRECTED) },
	{ "remapped_rows/remapped_row_unc", VALUE(ROWS_REMAPPED_UNCORRECTED) },
	{ "remapped_rows/remapped_row_pending", READING(YES_NO, ROW_REMAP_PENDING) },
	{ "remapped_rows/remapped_row_failure", READING(YES_NO, ROW_REMAP_FAILED) },
	{ "gpu_recovery_action", READING(RECOVERY, RECOVERY_ACTION) },

	/* Of a MIG instance. */
	{ "index", NUMBER(DECIMAL, INDEX) },
	{ "gpu_instance_id", NUMBER(DECIMAL, GPU_INSTANCE) },
	{ "compute_instance_id", NUMBER(DECIMAL, COMPUTE_INSTANCE) },
};

static const struct meaning reasons[] = {
	{ "active", READING(REASON_MASK, THROTTLE_REASONS) },
	{ "applications_clocks_setting", ROLE_REASON, ACCEL_THROTTLE_CLOCK_SETTING },
	{ "sw_power_cap", ROLE_REASON, ACCEL_THROTTLE_POWER },
	{ "hw_slowdown", ROLE_REASON, ACCEL_THROTTLE_HARDWARE },
	{ "hw_thermal_slowdown", ROLE_REASON, ACCEL_THROTTLE_THERMAL },
	{ "sw_thermal_slowdown", ROLE_REASON, ACCEL_THROTTLE_THERMAL },
	{ "hw_power_brake_slowdown", ROLE_REASON, ACCEL_THROTTLE_POWER_BRAKE },
	{ "sync_boost", ROLE_REASON, ACCEL_THROTTLE_SYNC_BOOST },
	{ "display_clocks_setting", ROLE_REASON, ACCEL_THROTTLE_DISPLAY },
	{ "unknown", ROLE_REASON, ACCEL_THROTTLE_OTHER },
};

static const struct meaning *find(const struct meaning *table, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(table[i].name, name))
			return &table[i];
	return NULL;
}

/* Driver 535 renamed throttle reasons to event reasons. */
static const struct meaning *find_reason(const char *name, const char *before, const char *since)
{
	const char *reason = text_after(name, before);

	if (!reason)
		reason = text_after(name, since);
	return reason ? find(reasons, ARRAY_SIZE(reasons), reason) : NULL;
}

const struct meaning *meaning_of_column(const char *name)
{
	static const struct meaning unused = { "", ROLE_NONE, 0 };
	const struct meaning *meaning =
		find_reason(name, "clocks_throttle_reasons.", "clocks_event_reasons.");

	if (!meaning)
		meaning = find(columns, ARRAY_SIZE(columns), name);
	for (size_t i = 0; !meaning && i < ARRAY_SIZE(unused_columns); i++) {
		const char *rest = text_after(name, unused_columns[i]);

		if (rest && (!*rest || strchr("._", rest[-1])))
			return &unused;
	}
	return meaning;
}

const struct meaning *meaning_of_element(const char *path)
{
	const struct meaning *reason =
		find_reason(path, "clocks_throttle_reasons/clocks_throttle_reason_",
			    "clocks_event_reasons/clocks_event_reason_");

	return reason ? reason : find(elements, ARRAY_SIZE(elements), path);
}

bool column_is_gaudis(const char *name)
{
	return strcasestr(name, ".aip") || text_equal(name, "clocks.current.soc") ||
	       text_equal(name, "module_id") || text_equal(name, "bus_id");
}
