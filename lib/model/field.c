/* SPDX-License-Identifier: MIT */
/* The one table of fields. Every output format and the documented list follow from it. */
#include "model/field.h"

#include <string.h>

struct field {
	const char *name;
	const char *heading;
	enum accel_unit unit;
	enum accel_field_tier tier;
	double highest;
	const char *attributes;
};

#define ROW(id, name, heading, unit, tier, highest, attributes)                                    \
	[ACCEL_FIELD_##                                                                            \
		id] = { name, heading, ACCEL_UNIT_##unit, ACCEL_TIER_##tier, highest, attributes }

#define MAX_BYTES ((double)MAX_MEMORY_BYTES)
#define MAX_WATTS 5000
#define MAX_MHZ 30000
#define MAX_ERRORS 1e14
#define MAX_CELSIUS 200
#define MIN_CELSIUS (-60)

static const struct field fields[FIELD_COUNT] = {
	ROW(UTILIZATION, "utilization_percent", "UTIL", PERCENT, STANDARD, 100,
	    "Share of time that the device was busy"),
	ROW(MEMORY_USED, "memory_used_bytes", "USED", BYTES, STANDARD, MAX_BYTES,
	    "Device memory in use, without what the driver reserves"),
	ROW(MEMORY_TOTAL, "memory_total_bytes", "TOTAL", BYTES, STANDARD, MAX_BYTES,
	    "The device's own memory"),
	ROW(TEMPERATURE, "temperature_celsius", "TEMP", CELSIUS, STANDARD, MAX_CELSIUS,
	    "Edge or package temperature, else the hottest core sensor"),
	ROW(POWER, "power_watts", "POWER", WATTS, STANDARD, MAX_WATTS,
	    "Power drawn; on an APU this includes the CPU"),
	ROW(POWER_LIMIT, "power_limit_watts", "LIMIT", WATTS, STANDARD, MAX_WATTS,
	    "The sustained power limit in force"),
	ROW(ENERGY, "energy_joules", "ENERGY", JOULES, STANDARD, 1e13,
	    "Energy used since the driver started counting"),
	ROW(CLOCK, "clock_mhz", "CLOCK", MHZ, STANDARD, MAX_MHZ, "Core clock"),
	ROW(MEMORY_CLOCK, "memory_clock_mhz", "MEMCLOCK", MHZ, STANDARD, MAX_MHZ, "Memory clock"),
	ROW(FAN_RPM, "fan_rpm", "FAN", RPM, STANDARD, 50000,
	    "Fan speed; the fastest fan where the source shows several"),
	ROW(FAN_PERCENT, "fan_percent", "FAN%", PERCENT, STANDARD, 200,
	    "Fan drive; NVIDIA's can pass 100"),
	ROW(MEMORY_BUSY, "memory_busy_percent", "MEMBUSY", PERCENT, EXTRA, 100,
	    "Share of time that memory was being read or written"),
	ROW(MEMORY_RESERVED, "memory_reserved_bytes", "RESERVED", BYTES, EXTRA, MAX_BYTES,
	    "Device memory that the driver and firmware keep"),
	ROW(SHARED_MEMORY_USED, "shared_memory_used_bytes", "SHUSED", BYTES, EXTRA, MAX_BYTES,
	    "The part of an integrated device's shared memory that is in use"),
	ROW(SHARED_MEMORY_TOTAL, "shared_memory_total_bytes", "SHTOTAL", BYTES, EXTRA, MAX_BYTES,
	    "Host memory that an integrated device may use"),
	ROW(HOTSPOT_TEMPERATURE, "hotspot_temperature_celsius", "HOTSPOT", CELSIUS, EXTRA,
	    MAX_CELSIUS, "The hottest point on the die"),
	ROW(MEMORY_TEMPERATURE, "memory_temperature_celsius", "MEMTEMP", CELSIUS, EXTRA,
	    MAX_CELSIUS, "Memory temperature"),
	ROW(VOLTAGE, "voltage_volts", "VOLTAGE", VOLTS, EXTRA, 60, "Core voltage"),
	ROW(CURRENT, "current_amperes", "CURRENT", AMPERES, EXTRA, 5000, "Core current"),
	ROW(POWER_PERCENT, "power_percent", "POWER%", PERCENT, EXTRA, 100,
	    "Power as a share of the peak, where the driver gives no watts"),
	ROW(THROTTLE_REASONS, "throttle_reasons", "THROTTLE", FLAGS, EXTRA,
	    2 * ACCEL_THROTTLE_OTHER - 1, "Why the clock is held down; 0 if it is not"),
	ROW(RENDER, "render_percent", "RENDER", PERCENT, EXTRA, 100,
	    "Use of the busiest render engine"),
	ROW(COMPUTE, "compute_percent", "COMPUTE", PERCENT, EXTRA, 100,
	    "Use of the busiest compute engine"),
	ROW(COPY, "copy_percent", "COPY", PERCENT, EXTRA, 100, "Use of the busiest copy engine"),
	ROW(DECODER, "decoder_percent", "DEC", PERCENT, EXTRA, 100, "Use of the video decoders"),
	ROW(ENCODER, "encoder_percent", "ENC", PERCENT, EXTRA, 100, "Use of the video encoders"),
	ROW(CODEC, "codec_percent", "CODEC", PERCENT, EXTRA, 100,
	    "Use of the video engines that both encode and decode"),
	ROW(MEDIA_CLOCK, "media_clock_mhz", "MEDIACLOCK", MHZ, EXTRA, MAX_MHZ,
	    "The video engines' clock"),
	ROW(PCIE_GENERATION, "pcie_generation", "GEN", COUNT, ON_REQUEST, 8,
	    "The PCIe link's present generation, which falls when idle"),
	ROW(PCIE_WIDTH, "pcie_width_lanes", "LANES", COUNT, ON_REQUEST, 32,
	    "The PCIe link's present width"),
	ROW(PCIE_MAX_GENERATION, "pcie_max_generation", "MAXGEN", COUNT, ON_REQUEST, 8,
	    "The highest generation that the link can have"),
	ROW(PCIE_MAX_WIDTH, "pcie_max_width_lanes", "MAXLANES", COUNT, ON_REQUEST, 32,
	    "The greatest width that the link can have"),
	ROW(PCIE_SENT, "pcie_sent_bytes_per_second", "TX", BYTES_PER_SECOND, ON_REQUEST, 1e12,
	    "PCIe traffic from the device; it takes 20 ms to measure"),
	ROW(PCIE_RECEIVED, "pcie_received_bytes_per_second", "RX", BYTES_PER_SECOND, ON_REQUEST,
	    1e12, "PCIe traffic to the device; it takes 20 ms to measure"),
	ROW(PCIE_REPLAYS, "pcie_replays", "REPLAYS", COUNT, ON_REQUEST, UINT32_MAX - 1,
	    "Packets that had to be sent again"),
	ROW(PCIE_CORRECTED_ERRORS, "pcie_corrected_errors", "AERCOR", COUNT, ON_REQUEST, MAX_ERRORS,
	    "Correctable PCIe errors (AER) since the machine started"),
	ROW(PCIE_UNCORRECTED_ERRORS, "pcie_uncorrected_errors", "AERUNC", COUNT, ON_REQUEST,
	    MAX_ERRORS, "Uncorrectable PCIe errors (AER), fatal or not, since the machine started"),
	ROW(CORRECTED_ERRORS, "ecc_corrected_errors", "ECCCOR", COUNT, ON_REQUEST, MAX_ERRORS,
	    "Corrected ECC or RAS errors since the driver started"),
	ROW(UNCORRECTED_ERRORS, "ecc_uncorrected_errors", "ECCUNC", COUNT, ON_REQUEST, MAX_ERRORS,
	    "Uncorrected ECC or RAS errors since the driver started"),
	ROW(ROWS_REMAPPED_CORRECTED, "remapped_rows_corrected", "ROWSCOR", COUNT, ON_REQUEST, 1e6,
	    "Memory rows remapped because of corrected errors"),
	ROW(ROWS_REMAPPED_UNCORRECTED, "remapped_rows_uncorrected", "ROWSUNC", COUNT, ON_REQUEST,
	    1e6, "Memory rows remapped because of uncorrected errors"),
	ROW(ROW_REMAP_PENDING, "row_remap_pending", "PENDING", COUNT, ON_REQUEST, 1,
	    "1 if a row awaits remapping at the next reset"),
	ROW(ROW_REMAP_FAILED, "row_remap_failed", "FAILED", COUNT, ON_REQUEST, 1,
	    "1 if a row could ever not be remapped"),
	ROW(RECOVERY_ACTION, "recovery_action", "RECOVERY", COUNT, ON_REQUEST, 16,
	    "What NVIDIA's driver asks for: 0 nothing, 1 reset, 2 reboot, 3 or 4 drain, etc."),
};

static const struct field *describe(enum accel_field field)
{
	static const struct field unknown = { .tier = ACCEL_TIER_ON_REQUEST };

	return (unsigned)field < FIELD_COUNT ? &fields[field] : &unknown;
}

const char *accel_field_name(enum accel_field field)
{
	return describe(field)->name;
}

int accel_field_from_name(const char *name)
{
	for (int field = 0; field < FIELD_COUNT; field++)
		if (!strcmp(fields[field].name, name))
			return field;
	return -1;
}

const char *accel_field_get_heading(enum accel_field field)
{
	return describe(field)->heading;
}

const char *accel_field_get_description(enum accel_field field)
{
	return describe(field)->attributes;
}

enum accel_unit accel_field_get_unit(enum accel_field field)
{
	return describe(field)->unit;
}

enum accel_field_tier accel_field_get_tier(enum accel_field field)
{
	return describe(field)->tier;
}

bool accel_field_is_total(enum accel_field field)
{
	return field == ACCEL_FIELD_ENERGY || (field >= ACCEL_FIELD_PCIE_REPLAYS &&
					       field <= ACCEL_FIELD_ROWS_REMAPPED_UNCORRECTED);
}

const char *accel_throttle_name(enum accel_throttle reason)
{
	static const char *const names[] = {
		"power",	 "thermal",    "current", "power_brake", "hardware",
		"clock_setting", "sync_boost", "display", "other",
	};

	return __builtin_popcount(reason) == 1 ? NAME_IN(names, __builtin_ctz(reason)) : NULL;
}

field_set field_set_default(void)
{
	field_set set = 0;

	for (unsigned field = 0; field < FIELD_COUNT; field++)
		if (fields[field].tier != ACCEL_TIER_ON_REQUEST)
			set |= FIELD_BIT(field);
	return set;
}

bool field_is_plausible(enum accel_field field, double value)
{
	double lowest = fields[field].unit == ACCEL_UNIT_CELSIUS ? MIN_CELSIUS : 0;

	return value >= lowest && value <= fields[field].highest;
}
