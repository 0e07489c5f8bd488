/* SPDX-License-Identifier: MIT */
#include "column_map.h"

#include <accelctl/field.h>
#include <string.h>
#include <strings.h>

#include "util/text.h"

#define TEXT(name) ROLE_TEXT, TEXT_##name
#define NUMBER(role, name) ROLE_##role, NUMBER_##name
#define READING(role, name) ROLE_##role, ACCEL_FIELD_##name
#define VALUE(name) READING(READING, name)

/* nvidia-smi takes aliases, and prints the full name in the header. */
static const struct column_mapping columns[] = {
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
	{ "pid", ROLE_OTHER_QUERY, QUERY_PROCESSES },
	{ "process_name", ROLE_OTHER_QUERY, QUERY_PROCESSES },
	{ "used_memory", ROLE_OTHER_QUERY, QUERY_PROCESSES },
	{ "used_gpu_memory", ROLE_OTHER_QUERY, QUERY_PROCESSES },
	{ "retired_pages.address", ROLE_OTHER_QUERY, QUERY_RETIRED_PAGES },
	{ "retired_pages.cause", ROLE_OTHER_QUERY, QUERY_RETIRED_PAGES },
};

/* A name that ends with a dot or an underscore is a prefix. */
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

/* A value of "nvidia-smi -q": its label in the text, and its element in the XML. */
struct query_item {
	const char *label;
	struct column_mapping mapping;
};

static const struct query_item query_items[] = {
	{ "Product Name", { "product_name", TEXT(NAME) } },
	{ "Product Architecture", { "product_architecture", TEXT(ARCHITECTURE) } },
	{ "GPU UUID", { "uuid", TEXT(UUID) } },
	{ "Serial Number", { "serial", TEXT(SERIAL) } },
	{ "VBIOS Version", { "vbios_version", TEXT(FIRMWARE_VERSION) } },
	{ "MIG Mode/Current", { "mig_mode/current_mig", TEXT(MIG_MODE) } },
	{ "GPU Virtualization Mode/Virtualization Mode",
	  { "gpu_virtualization_mode/virtualization_mode", TEXT(VIRTUALIZATION) } },
	{ "GPU Reset Status/Reset Required",
	  { "gpu_reset_status/reset_required", TEXT(RESET_REQUIRED) } },
	{ "GPU Reset Status/Drain and Reset Recommended",
	  { "gpu_reset_status/drain_and_reset_recommended", TEXT(DRAIN_RECOMMENDED) } },
	{ "Minor Number", { "minor_number", NUMBER(DECIMAL, MINOR) } },
	{ "PCI/Bus Id", { "pci/pci_bus_id", NUMBER(ADDRESS, ADDRESS) } },
	{ "PCI/Device Id", { "pci/pci_device_id", NUMBER(HEX, PCI_IDS) } },
	{ "PCI/GPU Link Info/PCIe Generation/Current",
	  { "pci/pci_gpu_link_info/pcie_gen/current_link_gen", VALUE(PCIE_GENERATION) } },
	{ "PCI/GPU Link Info/PCIe Generation/Max",
	  { "pci/pci_gpu_link_info/pcie_gen/max_link_gen", VALUE(PCIE_MAX_GENERATION) } },
	{ "PCI/GPU Link Info/Link Width/Current",
	  { "pci/pci_gpu_link_info/link_widths/current_link_width", VALUE(PCIE_WIDTH) } },
	{ "PCI/GPU Link Info/Link Width/Max",
	  { "pci/pci_gpu_link_info/link_widths/max_link_width", VALUE(PCIE_MAX_WIDTH) } },
	{ "PCI/Replays Since Reset", { "pci/replay_counter", VALUE(PCIE_REPLAYS) } },
	{ "PCI/Tx Throughput", { "pci/tx_util", VALUE(PCIE_SENT) } },
	{ "PCI/Rx Throughput", { "pci/rx_util", VALUE(PCIE_RECEIVED) } },
	{ "Fan Speed", { "fan_speed", VALUE(FAN_PERCENT) } },
	{ "FB Memory Usage/Total", { "fb_memory_usage/total", VALUE(MEMORY_TOTAL) } },
	{ "FB Memory Usage/Used", { "fb_memory_usage/used", VALUE(MEMORY_USED) } },
	{ "FB Memory Usage/Reserved", { "fb_memory_usage/reserved", VALUE(MEMORY_RESERVED) } },
	{ "Memory Usage/Total", { "memory_usage/total", VALUE(MEMORY_TOTAL) } },
	{ "Memory Usage/Used", { "memory_usage/used", VALUE(MEMORY_USED) } },
	{ "Utilization/GPU", { "utilization/gpu_util", VALUE(UTILIZATION) } },
	{ "Utilization/Memory", { "utilization/memory_util", VALUE(MEMORY_BUSY) } },
	{ "Utilization/Encoder", { "utilization/encoder_util", VALUE(ENCODER) } },
	{ "Utilization/Decoder", { "utilization/decoder_util", VALUE(DECODER) } },
	{ "Temperature/GPU Current Temp", { "temperature/gpu_temp", VALUE(TEMPERATURE) } },
	{ "Temperature/GPU", { "temperature/gpu_temp", VALUE(TEMPERATURE) } },
	{ "Temperature/Memory Current Temp",
	  { "temperature/memory_temp", VALUE(MEMORY_TEMPERATURE) } },
	{ "Power Readings/Power Draw", { "power_readings/power_draw", VALUE(POWER) } },
	{ "Power Readings/Enforced Power Limit",
	  { "power_readings/enforced_power_limit", VALUE(POWER_LIMIT) } },
	{ "Power Readings/Power Limit",
	  { "power_readings/power_limit", READING(FALLBACK, POWER_LIMIT) } },
	{ "GPU Power Readings/Power Draw", { "gpu_power_readings/power_draw", VALUE(POWER) } },
	{ "GPU Power Readings/Average Power Draw",
	  { "gpu_power_readings/average_power_draw", VALUE(POWER) } },
	{ "GPU Power Readings/Instantaneous Power Draw",
	  { "gpu_power_readings/instant_power_draw", READING(FALLBACK, POWER) } },
	{ "GPU Power Readings/Current Power Limit",
	  { "gpu_power_readings/current_power_limit", VALUE(POWER_LIMIT) } },
	{ "GPU Power Readings/GPU Ceiling Power Limit/Current Power Limit",
	  { "gpu_power_readings/gpu_ceiling_power_limit/current_power_limit",
	    VALUE(POWER_LIMIT) } },
	{ "Clocks/Graphics", { "clocks/graphics_clock", VALUE(CLOCK) } },
	{ "Clocks/Memory", { "clocks/mem_clock", VALUE(MEMORY_CLOCK) } },
	{ "Clocks/Video", { "clocks/video_clock", VALUE(MEDIA_CLOCK) } },
	{ "Voltage/Graphics", { "voltage/graphics_volt", VALUE(VOLTAGE) } },
	{ "ECC Errors/Volatile/Single Bit/Total",
	  { "ecc_errors/volatile/single_bit/total", VALUE(CORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/Double Bit/Total",
	  { "ecc_errors/volatile/double_bit/total", VALUE(UNCORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/SRAM Correctable",
	  { "ecc_errors/volatile/sram_correctable", READING(PART, CORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/DRAM Correctable",
	  { "ecc_errors/volatile/dram_correctable", READING(PART, CORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/SRAM Uncorrectable",
	  { "ecc_errors/volatile/sram_uncorrectable", READING(PART, UNCORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/SRAM Uncorrectable Parity",
	  { "ecc_errors/volatile/sram_uncorrectable_parity", READING(PART, UNCORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/SRAM Uncorrectable SEC-DED",
	  { "ecc_errors/volatile/sram_uncorrectable_secded", READING(PART, UNCORRECTED_ERRORS) } },
	{ "ECC Errors/Volatile/DRAM Uncorrectable",
	  { "ecc_errors/volatile/dram_uncorrectable", READING(PART, UNCORRECTED_ERRORS) } },
	{ "Remapped Rows/Correctable Error",
	  { "remapped_rows/remapped_row_corr", VALUE(ROWS_REMAPPED_CORRECTED) } },
	{ "Remapped Rows/Uncorrectable Error",
	  { "remapped_rows/remapped_row_unc", VALUE(ROWS_REMAPPED_UNCORRECTED) } },
	{ "Remapped Rows/Pending",
	  { "remapped_rows/remapped_row_pending", READING(YES_NO, ROW_REMAP_PENDING) } },
	{ "Remapped Rows/Remapping Failure Occurred",
	  { "remapped_rows/remapped_row_failure", READING(YES_NO, ROW_REMAP_FAILED) } },
	{ "GPU Recovery Action", { "gpu_recovery_action", READING(RECOVERY, RECOVERY_ACTION) } },

	/* Of a MIG instance. */
	{ "Shared FB Memory Usage/Total", { "fb_memory_usage/total", VALUE(MEMORY_TOTAL) } },
	{ "Shared FB Memory Usage/Used", { "fb_memory_usage/used", VALUE(MEMORY_USED) } },
	{ "Shared FB Memory Usage/Reserved",
	  { "fb_memory_usage/reserved", VALUE(MEMORY_RESERVED) } },
	{ "Index", { "index", NUMBER(DECIMAL, INDEX) } },
	{ "GPU Instance ID", { "gpu_instance_id", NUMBER(DECIMAL, GPU_INSTANCE) } },
	{ "Compute Instance ID", { "compute_instance_id", NUMBER(DECIMAL, COMPUTE_INSTANCE) } },

	/* Of a process, which has the last two as well. */
	{ "Process ID", { "pid", NUMBER(DECIMAL, PID) } },
	{ "Type", { "type", TEXT(PROCESS_TYPE) } },
	{ "Name", { "process_name", ROLE_COMMAND, 0 } },
	{ "Used GPU Memory", { "used_memory", VALUE(MEMORY_USED) } },
};

static const struct query_item reasons[] = {
	{ NULL, { "active", READING(REASON_MASK, THROTTLE_REASONS) } },
	{ "Applications Clocks Setting",
	  { "applications_clocks_setting", ROLE_REASON, ACCEL_THROTTLE_CLOCK_SETTING } },
	{ "SW Power Cap", { "sw_power_cap", ROLE_REASON, ACCEL_THROTTLE_POWER } },
	{ "HW Slowdown", { "hw_slowdown", ROLE_REASON, ACCEL_THROTTLE_HARDWARE } },
	{ "HW Thermal Slowdown", { "hw_thermal_slowdown", ROLE_REASON, ACCEL_THROTTLE_THERMAL } },
	{ "SW Thermal Slowdown", { "sw_thermal_slowdown", ROLE_REASON, ACCEL_THROTTLE_THERMAL } },
	{ "HW Power Brake Slowdown",
	  { "hw_power_brake_slowdown", ROLE_REASON, ACCEL_THROTTLE_POWER_BRAKE } },
	{ "Sync Boost", { "sync_boost", ROLE_REASON, ACCEL_THROTTLE_SYNC_BOOST } },
	{ "Display Clock Setting",
	  { "display_clocks_setting", ROLE_REASON, ACCEL_THROTTLE_DISPLAY } },
	{ "Unknown", { "unknown", ROLE_REASON, ACCEL_THROTTLE_OTHER } },
};

static const struct column_mapping *find_name(const struct query_item *table, size_t count,
					      const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(table[i].mapping.name, name))
			return &table[i].mapping;
	return NULL;
}

/* Releases differ in case, as in "Gpu" and "GPU". */
static const struct column_mapping *find_label(const struct query_item *table, size_t count,
					       const char *label)
{
	for (size_t i = 0; i < count; i++)
		if (table[i].label && !strcasecmp(table[i].label, label))
			return &table[i].mapping;
	return NULL;
}

/* What follows either prefix, or NULL. Driver 535 renamed throttle reasons to event reasons. */
static const char *reason_in(const char *name, const char *before, const char *since)
{
	if (!strncasecmp(name, before, strlen(before)))
		return name + strlen(before);
	return strncasecmp(name, since, strlen(since)) ? NULL : name + strlen(since);
}

const struct column_mapping *column_map_by_name(const char *name)
{
	static const struct column_mapping unused = { .name = "", .role = ROLE_NONE, .target = 0 };
	const char *reason = reason_in(name, "clocks_throttle_reasons.", "clocks_event_reasons.");
	const struct column_mapping *mapping =
		reason ? find_name(reasons, ARRAY_SIZE(reasons), reason) : NULL;

	for (size_t i = 0; !mapping && i < ARRAY_SIZE(columns); i++)
		if (!strcasecmp(columns[i].name, name))
			return &columns[i];
	for (size_t i = 0; !mapping && i < ARRAY_SIZE(unused_columns); i++) {
		const char *rest = text_after(name, unused_columns[i]);

		if (rest && (!*rest || strchr("._", rest[-1])))
			return &unused;
	}
	return mapping;
}

const struct column_mapping *column_map_by_element(const char *path)
{
	const char *reason = reason_in(path, "clocks_throttle_reasons/clocks_throttle_reason_",
				       "clocks_event_reasons/clocks_event_reason_");

	if (reason)
		return find_name(reasons, ARRAY_SIZE(reasons), reason);
	return find_name(query_items, ARRAY_SIZE(query_items), path);
}

const struct column_mapping *column_map_by_label(const char *path)
{
	const char *reason = reason_in(path, "Clocks Throttle Reasons/", "Clocks Event Reasons/");

	if (reason)
		return find_label(reasons, ARRAY_SIZE(reasons), reason);
	return find_label(query_items, ARRAY_SIZE(query_items), path);
}

bool label_is_section(const char *path)
{
	size_t length = strlen(path);

	for (size_t i = 0; i < ARRAY_SIZE(query_items); i++)
		if (text_starts_nocase(query_items[i].label, path) &&
		    query_items[i].label[length] == '/')
			return true;
	return false;
}

bool column_is_gaudi(const char *name)
{
	return strcasestr(name, ".aip") || text_equal(name, "clocks.current.soc") ||
	       text_equal(name, "module_id") || text_equal(name, "bus_id");
}
